from tests.support.manual import assert_runs, blocks


def test_the_manuals_example_runs_on_a_local_cluster(tmp_path):
    (example,) = blocks("adapters.md", "python dask")
    assert_runs(example, tmp_path)
