name: App

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, app: dist/wator/wator, bundle: wator }
          - { os: windows-latest, app: dist/wator/wator-console.exe, bundle: wator }
          - { os: macos-latest, app: dist/Wator.app/Contents/MacOS/wator, bundle: Wator.app }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install a screen
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes xvfb xdotool
      - name: Install
        run: python -m pip install ".[test,app]"
      - name: Build
        run: python -m PyInstaller --noconfirm wator.spec
      - name: Drive the app
        run: python -m pytest tests/app
        env:
          WATOR_APP: ${{ matrix.app }}
      - name: Pack, keeping links and permissions
        run: tar -czf wator.tar.gz -C dist ${{ matrix.bundle }}
      - uses: actions/upload-artifact@v4
        with:
          name: wator-${{ runner.os }}
          path: wator.tar.gz
