"""Encoders that are not the tiny BERT."""

import json

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

import my_library
from my_library import InputError
from my_library.nn.migrations import migrate
from my_library.nn.transformer_encoder import TransformerEncoder
from tests.support import TREEBANK, allennlp

SPECIAL = {"pad_token": "<p>", "cls_token": "<s>", "sep_token": "</s>", "unk_token": "<u>"}
SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}


def save(folder, model_type, **settings):
    """A random model, with a byte-level tokenizer that adds no space before a text."""
    pieces = [*SPECIAL.values(), *sorted(pre_tokenizers.ByteLevel.alphabet()), "Ġa"]
    tokenizer = Tokenizer(models.BPE({p: at for at, p in enumerate(pieces)}, [("Ġ", "a")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **SPECIAL).save_pretrained(
        folder
    )
    config = transformers.AutoConfig.for_model(
        model_type, vocab_size=len(pieces), pad_token_id=0, **SIZES, **settings
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


def pieces_of(encoder, words):
    seen = []
    encoder.backbone.transformer.register_forward_pre_hook(
        lambda _, __, inputs: seen.extend(inputs["input_ids"].tolist()), with_kwargs=True
    )
    encoder.eval()([words])
    return list(map(encoder.subwords.tokenizer.convert_ids_to_tokens, seen))


@pytest.fixture(scope="module")
def modern(tmp_path_factory):
    return save(tmp_path_factory.mktemp("modern"), "modernbert", max_position_embeddings=1024)


def test_words_come_with_their_space(modern):
    assert pieces_of(TransformerEncoder(modern, [2]), ["a", "a"]) == [["<s>", "Ġa", "Ġa", "</s>"]]


def test_the_window_follows_the_model(modern, tmp_path):
    def widest(encoder):
        return max(map(len, pieces_of(encoder, ["a"] * 1500)))

    assert widest(TransformerEncoder(modern, [1])) == 1024
    assert widest(TransformerEncoder(modern, [1], max_window=100)) == 102
    roberta = save(tmp_path, "roberta", max_position_embeddings=41, intermediate_size=8)
    assert widest(TransformerEncoder(roberta, [1])) == 40


def test_weights_of_version_1_are_fed_as_they_were_trained(modern):
    model = torch.nn.ModuleDict({"words": TransformerEncoder(modern, [2])})
    state = {"format_version": torch.tensor(1), "words.mix": torch.zeros(1)}
    migrate(model, state, "")
    assert state.pop("format_version") == 2
    model.load_state_dict(state)
    first, *_ = pieces_of(model["words"], ["a"] * 600)
    assert first == ["<s>", *["a"] * 510, "</s>"]


def test_a_model_of_another_kind_is_named(tmp_path):
    with pytest.raises(InputError, match="is a t5 model, but an encoder must be of BERT's kind"):
        TransformerEncoder(save(tmp_path, "t5", d_kv=4, d_ff=8), [1])


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [
        ("roberta", {"intermediate_size": 8}),
        ("bart", {"encoder_ffn_dim": 8, "decoder_layers": 1, "decoder_attention_heads": 2}),
    ],
)
def test_heads_are_those_that_the_transformer_attends_with(tmp_path, model_type, settings):
    encoder = TransformerEncoder(save(tmp_path, model_type, **settings), [2], attention=True).eval()
    seen = []
    for layer in (each for pair in encoder.backbone.projections for each in pair):
        layer.register_forward_hook(lambda _, __, output: seen.append(output[0, 1:-1]))
    vectors, heads = encoder.with_heads(["a", "a", "a"])
    # Shape: (num_words, 2, num_heads, head_dim)
    expected = torch.stack(seen).view(2, 2, 3, 2, 8).permute(2, 1, 0, 3, 4).flatten(2, 3)
    torch.testing.assert_close(heads(torch.tensor([0, 2])), expected[[0, 2]])
    torch.testing.assert_close(vectors, encoder([["a", "a", "a"]])[0])


def test_a_model_with_other_attention_has_no_heads(modern):
    assert TransformerEncoder(modern, [2], attention=True).num_heads == 0


def test_a_stock_embedder_is_a_word_encoder(tmp_path):
    encoder = {
        "type": "text_field_embedder",
        "token_indexers": {"tokens": {"type": "single_id"}},
        "embedder": {"token_embedders": {"tokens": {"type": "embedding", "embedding_dim": 16}}},
    }
    (config := tmp_path / "stock.jsonnet").write_text(
        f"(import '{TREEBANK.parent.parent}/configs/parser.jsonnet')"
        f" + {{ encoder: {json.dumps(encoder)}, model+: {{ word_encoder: $.encoder }} }}"
    )
    allennlp("train", config, "-s", tmp_path / "out")
    words = my_library.load(tmp_path / "out" / "model.tar.gz")("Die Frau singt.")[0].words
    assert [word.upos for word in words] == ["DET", "NOUN", "VERB", "PUNCT"]
