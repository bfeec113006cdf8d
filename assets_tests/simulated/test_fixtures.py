def test_the_built_folder_is_fresh(folder, cli):
    status, output = cli("status")
    assert status == 0
    assert "Nothing is stale" in output
