import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def scheduler():
    """The address of a Dask cluster of one process with two threads."""
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster:
        yield cluster.scheduler_address


@pytest.fixture(params=["processes", "cluster"])
def elsewhere(request):
    """The options that make a sweep run outside this process."""
    if request.param == "processes":
        return {"workers": 2}
    return {"scheduler": request.getfixturevalue("scheduler")}
