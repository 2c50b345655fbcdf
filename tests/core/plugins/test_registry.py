import ast
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from medaug_core import Context, InputError, Registry, Settings, SubstituterSpec
from medaug_core.plugins.install import PACKAGE_OF
from medaug_core.plugins.registry import installed

ROOT = Path(__file__).parents[3]
ONTOLOGY_PLUGIN = """
from medaug_core import Concept, OntologySpec, hookimpl

class Birds:
    release = "1"

    def __init__(self, options, context):
        pass

    def concepts(self):
        yield Concept("BIRD:1", "psittacosis", ["parrot fever"], types="disorder")

@hookimpl
def {hook}():
    yield OntologySpec("{name}", "Diseases from birds", Birds)
"""


def environment_with(folder, source):
    """Install a plugin as pip would: a module, and metadata with an entry point."""
    (folder / "third_party.py").write_text(source)
    metadata = folder / "third_party-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Metadata-Version: 2.1\nName: third-party\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[medaug]\nbirds = third_party\n")
    (folder / "in.csv").write_text("text\nShe had parrot fever after a heart attack.\n")
    return {**os.environ, "PYTHONPATH": str(folder)}


def test_a_third_partys_ontology_is_listed_and_used(medaug, tmp_path):
    env = environment_with(tmp_path, ONTOLOGY_PLUGIN.format(hook="medaug_ontologies", name="birds"))
    assert "third-party" in medaug("plugins", env=env).stdout
    result = medaug("augment", tmp_path / "in.csv", "-o", "-", "--ontology", "birds", env=env)
    assert "She had psittacosis after a heart attack." in result.stdout


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("import no_such_library", "no_such_library"),
        ("raise SystemExit(3)", "SystemExit"),
        (ONTOLOGY_PLUGIN.format(hook="medaug_ontology", name="birds"), "unknown hook 'medaug_ontology'"),
        (ONTOLOGY_PLUGIN.format(hook="medaug_extractors", name="birds"), "must give ExtractorSpecs"),
    ],
)
def test_a_broken_plugin_is_reported_and_leaves_the_others_working(medaug, tmp_path, source, reason):
    result = medaug("augment", tmp_path / "in.csv", "-o", "-", env=environment_with(tmp_path, source))
    assert "third-party is broken" in result.stderr
    assert reason in result.stderr
    assert "a myocardial infarction" in result.stdout


def test_a_duplicate_name_is_an_error(medaug, tmp_path):
    env = environment_with(tmp_path, ONTOLOGY_PLUGIN.format(hook="medaug_ontologies", name="sciname"))
    for command in (["plugins"], ["augment", tmp_path / "in.csv", "-o", "-"]):
        assert "claimed by medaug-umls and third-party" in medaug(*command, env=env, status=1).stderr


def test_an_unknown_name_lists_those_on_offer():
    with pytest.raises(InputError, match=r"On offer: .*sciname.*\nDid you mean 'sciname'"):
        installed().spec("sciame", SubstituterSpec)
    with pytest.raises(InputError, match="no component named 'sciame'"):
        Context(Settings(options={"sciame": {}}))


def test_a_short_name_suggests_the_bundled_one():
    with pytest.raises(InputError, match="Did you mean 'bundled-mesh'"):
        Context().ontology("mesh")


def test_version_names_each_package(medaug):
    assert f"medaug-umls {metadata.version('medaug-umls')}\n" in medaug("--version").stdout


def test_one_of_our_names_gives_its_install_line():
    with pytest.raises(InputError, match=r"pip install \./plugins/medaug_wordnet"):
        Registry().spec("synname", SubstituterSpec)


def test_with_no_ontology_the_message_says_what_to_install():
    with pytest.raises(InputError, match=r"pip install \./plugins/medaug_umls"):
        _ = Context(registry=Registry()).lexicon


def test_the_install_lines_cover_exactly_our_components():
    components = [each for each in installed().components() if each.package != "medaug-core"]
    assert {each.spec.name: each.package.replace("-", "_") for each in components} == PACKAGE_OF


def test_listing_imports_no_backend():
    script = "import sys, medaug_core, medaug_core.cli; medaug_core.Context(); print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert not {"numpy", "torch", "nltk", "gensim", "spacy", "sklearn", "pyarrow"} & set(modules.split())


@pytest.mark.parametrize(
    "folder", [ROOT / "medaug_core", *ROOT.glob("plugins/*/medaug_*")], ids=lambda p: p.name
)
def test_no_package_imports_a_plugin_but_itself(folder):
    nodes = [node for file in folder.rglob("*.py") for node in ast.walk(ast.parse(file.read_text("utf-8")))]
    modules = [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    assert {name.partition(".")[0] for name in modules if name.startswith("medaug")} <= {
        "medaug_core",
        folder.name,
    }
