import io
import json
from pathlib import Path

import numpy as np
import pytest

import screen

SHIPPED = Path(screen.__file__).parent / "models"


def rewritten(path, change):
    arrays = dict(np.load(io.BytesIO((SHIPPED / "open.npz").read_bytes())))
    header = json.loads(arrays["header"].tobytes())
    change(arrays, header)
    np.savez(path, **{**arrays, "header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    return path


def test_a_saved_model_is_the_same_file(analyzer):
    assert analyzer.model.to_bytes() == (SHIPPED / "open.npz").read_bytes()


def test_the_shipped_models_fit_in_30_megabytes():
    assert 0 < sum(path.stat().st_size for path in SHIPPED.rglob("*.npz")) <= 30_000_000


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: b"not a model",
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:3_000_000] + b"bitrot" + whole[3_000_006:],
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage):
    (tmp_path / "model.npz").write_bytes(damage((SHIPPED / "open.npz").read_bytes()))
    with pytest.raises(screen.ModelError, match=r"model\.npz: damaged"):
        screen.Analyzer(tmp_path / "model.npz")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda arrays, header: header.update(format=2), "format 2 needs a newer"),
        (lambda arrays, header: header.update(horizon=5), "horizon"),
        (lambda arrays, header: header["outputs"]["speech"]["basic_syn"].reverse(), "inventories"),
        (lambda arrays, header: arrays.update(extra=np.array([print], object)), "damaged"),
        (lambda arrays, header: arrays.pop("category.output.weight"), "damaged"),
        (lambda arrays, header: arrays.update({"speech.output.bias": np.zeros(3, np.float16)}), "damaged"),
        (lambda arrays, header: arrays["speech.output.bias"].fill(np.nan), "damaged"),
    ],
)
def test_a_file_with_wrong_contents_is_refused(tmp_path, change, cause):
    with pytest.raises(screen.ModelError, match=cause):
        screen.Analyzer(rewritten(tmp_path / "model.npz", change))


def test_an_unknown_name_lists_the_shipped_models():
    with pytest.raises(screen.ModelError, match=r"best: no such model file.*default"):
        screen.Analyzer("best")
