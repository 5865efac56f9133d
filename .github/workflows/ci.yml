name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install a screen, and a font for Chinese
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes xvfb xdotool xclip fontconfig fonts-wqy-microhei
      - name: The README's test command
        if: runner.os != 'Windows'
        run: bash -c "$(grep -F -- '-m pytest' README.md)"
      - name: The README's test command, in Windows PowerShell 5.1
        if: runner.os == 'Windows'
        shell: powershell
        env:
          PY_PYTHON: "3.11"
        run: Invoke-Expression (Select-String -Path README.md -SimpleMatch -Pattern 'Scripts\pytest').Line

  newest-python:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
          check-latest: true
      - name: Install
        run: python -m pip install -e ".[test]"
      - name: The model's tests
        run: python -m pytest -n auto tests/model tests/compiler tests/engine

  intel-mac:
    runs-on: macos-15-intel
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install, and run with no compiler
        run: python -m pip install . && wator run --steps 10 --seed 1

  app:
    strategy:
      fail-fast: false
      matrix:
        include: # the app starts only on a Linux as new as the one that built it
          - { os: ubuntu-24.04, app: dist/wator/wator, bundle: wator }
          - { os: windows-latest, app: dist/wator/wator-console.exe, bundle: wator }
          - { os: macos-latest, app: dist/Wator.app/Contents/MacOS/wator, bundle: Wator.app }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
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
      - uses: actions/upload-artifact@v6
        with:
          name: wator-${{ runner.os }}
          path: wator.tar.gz
