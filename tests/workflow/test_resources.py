import os

from directqe.workflow.resources import claim_gpus, heavy_job_threads


def test_as_many_heavy_jobs_run_at_once_as_there_are_gpus_for(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert [heavy_job_threads(8, 1, threads) for threads in (None, 3)] == [8, 3]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1,2,3")
    assert [heavy_job_threads(8, gpus, None) for gpus in (0, 1, 2, 4)] == [8, 2, 4, 8]
    assert [heavy_job_threads(8, gpus, 1) for gpus in (0, 1, 2, 4)] == [1, 2, 4, 8]


def test_parallel_jobs_take_different_gpus(monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6")
    with claim_gpus(1):
        assert os.environ["CUDA_VISIBLE_DEVICES"] == "4"
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "4,5,6")
        with claim_gpus(2):
            assert os.environ["CUDA_VISIBLE_DEVICES"] == "5,6"
