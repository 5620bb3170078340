from graphmem.store.embedded.openssl import copy_renamed


def test_python_s_libraries_are_copied_once_under_the_names_that_the_engine_asks_for(tmp_path):
    for _ in range(2):
        for library in ("libssl", "libcrypto"):
            with (tmp_path / f"{library}-3.dll").open("a") as file:
                file.write(library)
        copy_renamed(tmp_path, tmp_path / "cache")
    copies = {path.name: path.read_text() for path in (tmp_path / "cache").glob("*.dll")}
    assert copies == {"libssl-3-x64.dll": "libssl", "libcrypto-3-x64.dll": "libcrypto"}
