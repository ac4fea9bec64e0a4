"""The kernels and the C interface without Python: under the sanitizers and on other systems."""

import json
import platform

import pytest

from native_builds import Build, built, qemu
from placeprint_bench.town import place_name
from reference_cases import STATED

BY_CLANG = [pytest.param(kind, marks=pytest.mark.clang) for kind in ("clang", "clang-aarch64")]


def digests(build):
    """For each form of the SIMD layer, the digest of each stage."""
    forms = {}
    for form, stage, digest in map(str.split, build.lines("selftest")):
        forms.setdefault(form, {})[stage] = digest
    return forms


@pytest.fixture(scope="module")
def expected():
    stages = digests(built("native"))["portable"]
    assert len(set(stages.values())) == 6
    return stages


def test_every_form_here_agrees_under_the_sanitizers(expected):
    forms = digests(built("sanitized"))
    assert forms == dict.fromkeys(forms, expected) and "portable" in forms


@pytest.mark.parametrize(
    ("kind", "forms"), [("aarch64", ["neon", "portable"]), ("armv7", ["neon", "portable"])]
)
def test_the_kernels_agree_on_arm(kind, forms, expected):
    assert digests(built(kind)) == dict.fromkeys(forms, expected)


def test_a_processor_with_dot_products_takes_them_first(expected):
    forms = digests(Build(built("aarch64").folder, qemu("aarch64", "cortex-a76")))
    assert list(forms.items()) == [(form, expected) for form in ("neon-dot", "neon", "portable")]


def test_an_armv7_without_neon_takes_the_portable_form(expected):
    plain = Build(built("armv7").folder, qemu("arm", "cortex-a9,neon=off"))
    assert digests(plain) == {"portable": expected}


@pytest.mark.parametrize("kind", ["windows", *BY_CLANG])
def test_other_compilers_build_the_same_kernels(kind, expected):
    forms = digests(built(kind))
    here = list(digests(built("native")))
    names = ["neon-dot", "neon", "portable"] if kind == "clang-aarch64" else here
    assert list(forms.items()) == [(name, expected) for name in names]


def test_a_processor_without_avx2_takes_the_portable_form(expected):
    if platform.machine() != "x86_64":
        pytest.skip("needs an x86-64 build")
    old = Build(built("native").folder, qemu("x86_64", "Nehalem"))
    assert digests(old) == {"portable": expected}


@pytest.mark.parametrize("name", STATED)
def test_python_answers_as_the_reference_cases_state(reference, name):
    for case, answer in zip(STATED[name], reference[name].answers, strict=True):
        place = case.get("place")
        assert (answer["place"], answer["reason"], answer["mirrored"]) == (
            place_name(place) if isinstance(place, int) else place,
            case.get("reason", "matched"),
            case.get("mirrored", False),
        ), case


def by_name(answer, places):
    assert answer["cut"] == 0
    matches = [
        match | {"place": places[match["place"]], "photo": bytes(match["photo"]).decode() or None}
        for match in answer["matches"]
    ]
    first = matches[0] if matches else {"spots": []}
    return answer | {
        **{key: first.get(key) for key in ("photo", "homography", "spots", "pose")},
        "matches": matches,
        "place": None if answer["place"] is None else places[answer["place"]],
        "candidates": [{"place": places[p], "score": score} for p, score in answer["candidates"]],
        "shortlist": [places[place] for place in answer["shortlist"]],
        "cut": [],
    }


@pytest.mark.parametrize("kind", ["native", "sanitized", "aarch64", "armv7", "windows", *BY_CLANG])
def test_c_gives_python_s_answers_to_the_last_digit(reference, kind):
    for cases in reference.values():
        lines = built(kind).lines("drive", "answers", cases.model, *cases.frames)
        assert [by_name(json.loads(line), cases.places) for line in lines] == cases.answers
    cases = reference["format-1"]
    assert built(kind).lines("c/recognize", cases.model, cases.frames[1]) == ["Café 寺"]
