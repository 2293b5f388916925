import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from my_library import InputError
from my_library.nn.bilstm import PaddedBiLstm
from my_library.nn.transformer_encoder import TransformerEncoder, cover


def test_bilstm_equals_the_packed_one():
    ours, packed = (
        PaddedBiLstm(3, 4).eval(),
        torch.nn.LSTM(3, 4, batch_first=True, bidirectional=True),
    )
    backward = {f"{name}_reverse": value for name, value in ours.backwards[0].state_dict().items()}
    packed.load_state_dict(ours.forwards[0].state_dict() | backward)
    inputs, lengths = torch.randn(3, 5, 3), torch.tensor([5, 3, 1])
    mask = torch.arange(5) < lengths[:, None]
    expected = pad_packed_sequence(packed(pack_padded_sequence(inputs, lengths, True))[0], True)[0]
    torch.testing.assert_close(ours(inputs, mask)[mask], expected[mask])


@given(st.integers(1, 300), st.integers(4, 40))
def test_windows_tile_the_text(length, size):
    windows = cover(length, size)
    assert [at for start, end, keep in windows for at in range(start, end)[keep]] == list(
        range(length)
    )
    assert all(end - start <= size for start, end, _ in windows)


def test_text_longer_than_the_transformer_is_not_truncated(tiny_encoder):
    encoder = TransformerEncoder(tiny_encoder, [1]).eval()
    words = ["Wort"] * 200
    plain, changed = encoder([words, [*words[:-1], "Ende"]])
    assert plain.shape == (200, 32)
    torch.testing.assert_close(plain[:100], changed[:100])
    assert not torch.allclose(plain[-1], changed[-1], atol=1e-3)


def test_only_trained_tensors_are_saved(tiny_encoder):
    assert list(TransformerEncoder(tiny_encoder, [1, 2]).state_dict()) == ["mix"]
    tuned = TransformerEncoder(tiny_encoder, [1], trainable=True)
    tuned([["ab", "c"]])[0, 0, 0].backward()
    assert all(each.grad is not None for each in tuned.transformer.parameters())
    assert len(tuned.state_dict()) > 10 and not any("layer.1." in key for key in tuned.state_dict())


def test_training_encodes_a_text_once_and_prediction_keeps_nothing(tiny_encoder):
    encoder, calls = TransformerEncoder(tiny_encoder, [1]), []
    encoder.transformer.register_forward_hook(lambda *_: calls.append(1))
    for mode in (False, False, True, True):
        encoder.train(mode)([["ab"]])
    assert len(calls) == 3


def test_bad_settings(tiny_encoder, tmp_path):
    with pytest.raises(InputError, match="layers 0 to 2"):
        TransformerEncoder(tiny_encoder, [3])
    with pytest.raises(InputError, match="cannot load the encoder"):
        TransformerEncoder(str(tmp_path), [1])
