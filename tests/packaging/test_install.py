"""What `cmake --install` gives a user. scripts/try_packages.sh tries the packages themselves."""

import gzip
import json
import re
import shlex

import pytest
from readers import ROOT, ours, run

EXAMPLE = ROOT / "examples" / "cmake_project"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, so that no path to the first place can help."""
    folder = tmp_path_factory.mktemp("installed")
    for component in ("program", "library"):
        run(
            "cmake", "--install", ROOT / "build", "--prefix", folder / "a", "--component", component
        )
    return (folder / "a").rename(folder / "moved here")


def commands_by_help(*words):
    """Each command that does something, with the flags that its --help lists."""
    text = ours("understudy", *words, "--help").stdout.split("\nExamples:")[0]
    options, _, below = text.partition("Subcommands:")
    if not below:
        return {words: set(re.findall(r"(?:^  |,)(--?[a-z][a-z0-9-]*)", options, re.MULTILINE))}
    names = re.findall(r"^  ([a-z-]+)", below, re.MULTILINE)
    return {key: flags for name in names for key, flags in commands_by_help(*words, name).items()}


@pytest.fixture(scope="module")
def commands():
    found = commands_by_help()
    assert {"-o", "--output", "--foot-ik"} < found[("retarget",)]
    assert "--replace" in found[("character", "add")]
    return found


@pytest.fixture(scope="module")
def examples(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    run("cmake", "-G", "Ninja", "-S", EXAMPLE, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", folder)
    return folder


def test_a_project_finds_the_library_and_does_the_main_job(prefix, examples, samples, tmp_path):
    source, character = samples / "runner.glb", samples / "gardener.glb"
    run(examples / "retarget", source, character, tmp_path / "a.glb")
    run(prefix / "bin" / "understudy", "check", tmp_path / "a.glb", "--source", source)


def test_a_project_goes_from_memory_to_an_engine_as_the_command_does(examples, samples, tmp_path):
    source, character = tmp_path / "walk.glb", samples / "runner.glb"
    ours("understudy", "retarget", character, "--to", samples / "gardener.glb", "-o", source)
    made = run(examples / "for_engine", source, character, tmp_path / "a.fbx", tmp_path / "a.png")
    assert float(re.search(r"slide: (.*)", made.stdout)[1]) < 0.5
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    flags = ["--engine", "unreal", "--add-root", "-o", tmp_path / "b.fbx"]
    ours("understudy", "retarget", source, "--to", character, *flags)
    assert (tmp_path / "a.fbx").read_bytes() == (tmp_path / "b.fbx").read_bytes()


def test_the_runtime_links_alone_and_needs_no_file_parser_or_thread(prefix, examples):
    assert run(examples / "in_game").stdout == "hips at 0.50 up, 1.00 forward\n"
    link = run("ninja", "-C", examples, "-t", "commands", "in_game").stdout
    assert re.findall(r"libunderstudy\w*", link) == ["libunderstudy_runtime"]
    (archive,) = prefix.glob("**/libunderstudy_runtime.a")
    symbols = run("nm", "--demangle", archive).stdout
    barred = (
        r"fopen|fstream|filebuf|filesystem::status|pthread_create|std::thread|iconv|detail::parser"
    )
    assert not re.findall(barred, symbols)
    needed = set(re.findall(r"^ + U (understudy::.*)", symbols, re.MULTILINE))
    assert needed
    assert needed <= set(re.findall(r"^\w+ \w (understudy::.*)", symbols, re.MULTILINE))


def test_no_front_can_include_a_private_header():
    steps = json.loads((ROOT / "build/compile_commands.json").read_text())
    fronts = [s for s in steps if re.search(r"-o (apps|bindings)/", s["command"])]
    assert len(fronts) >= 3
    assert not [s["file"] for s in fronts if re.search(rf"-I{ROOT}(/src)? ", s["command"])]


def test_the_fronts_copies_of_the_settings_are_current():
    run(ROOT / "scripts/generate.py", "--check")


def test_fetch_content_brings_the_library_alone(tmp_path):
    here = ["-DUNDERSTUDY_GIT=unused", f"-DFETCHCONTENT_SOURCE_DIR_UNDERSTUDY={ROOT}"]
    listing = "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"
    run("cmake", "-G", "Ninja", "-S", EXAMPLE, "-B", tmp_path, listing, *here)
    steps = [
        step["command"] for step in json.loads((tmp_path / "compile_commands.json").read_text())
    ]
    targets = {re.search(r"([\w-]+)\.dir/", step)[1] for step in steps}
    assert targets - {file.stem for file in EXAMPLE.glob("*.cpp")} == {
        "understudy",
        "understudy_formats",
        "understudy_runtime",
    }
    assert not [step for step in steps if " -W" in step]
    (own,) = (step for step in steps if "retarget.dir/" in step)
    assert " -f" not in own
    assert f"{ROOT}/src" not in own
    assert (
        "file(INSTALL" not in (tmp_path / "_deps/understudy-build/cmake_install.cmake").read_text()
    )


def test_the_manual_has_every_command_and_flag(prefix, commands):
    page = gzip.decompress((prefix / "share/man/man1/understudy.1.gz").read_bytes()).decode()
    drawn = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", input=page)
    assert drawn.stderr == ""
    sections = re.split(r"^   understudy (.+)\n", drawn.stdout, flags=re.MULTILINE)
    texts = dict(zip(sections[1::2], sections[2::2], strict=True))
    assert set(texts) == {" ".join(words) for words in commands}
    for words, flags in commands.items():
        assert flags - {"-h", "--help"} <= set(re.findall(r"--?[\w-]+", texts[" ".join(words)]))


def test_bash_completes_commands_flags_and_choices(prefix, commands):
    def offered(*words):
        line = ["understudy", *words]
        script = f"""source "$1"; COMP_WORDS=({shlex.join(line)}); COMP_CWORD={len(words)}
            _understudy understudy {shlex.join([line[-1], line[-2]])}; echo "${{COMPREPLY[@]}}" """
        file = prefix / "share/bash-completion/completions/understudy"
        return set(run("bash", "-c", script, "bash", file).stdout.split())

    assert offered("") == {words[0] for words in commands}
    assert offered("character", "s") == {"show"}
    for words, flags in commands.items():
        assert offered(*words, "-") == flags
    assert offered("retarget", "walk.fbx", "--engine", "un") == {"unreal", "unity"}
    assert offered("retarget", "--to", "") == set()  # Left to bash, which offers files.


def test_zsh_has_every_flag(prefix, commands):
    text = (prefix / "share/zsh/site-functions/_understudy").read_text()
    for words, flags in commands.items():
        function = text.split(f"\n_understudy_{'_'.join(words)}_arguments()")[1].split("\n}")[0]
        assert set(re.findall(r"'\*(-[\w-]+)\[", function)) == flags
