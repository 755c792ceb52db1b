"""A sliver of training data on the made-up wordnet, and small stand-ins for the public encoders."""

import gzip
import io
import json
import lzma
import random
import tarfile

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import AutoModel, BertConfig, RobertaConfig

from tests.support import wordnets
from training.data.modern import text_digest

# A word that is written lemma/synset has that sense.
LABELLED = [
    "The dog/dog swam to the bank/shore of the river/river .",
    "We sat on the bank/shore beside the cold/cold water/water .",
    "The bank/lender gave the company/firm a loan/loan .",
    "My money/money is in the bank/lender .",
    "A mouse/rodent will eat/eat the cheese/cheese .",
    "Click the mouse/pointer of the computer/computer .",
    "They run/manage a company/firm .",
    "Dogs run/run quickly/quickly .",
]
MODERN = [
    "My bank has an app for every loan.",
    "Ms Bank walked her dog.",
    "The bank froze all of the company's money.",
]
SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]


def all_words(documents, sentences):
    """The XML and the key of a corpus whose documents each hold all the sentences."""
    xml, keys = ["<corpus>"], []
    for document in documents:
        xml.append(f'<text id="{document}" part="brown1">')
        for number, sentence in enumerate(sentences):
            xml.append("<sentence>")
            for place, token in enumerate(sentence.split()):
                word, _, synset = token.partition("/")
                name = f"{document}.s{number}.t{place}"
                xml.append(f'<instance id="{name}">{word}</instance>')
                if synset:
                    keys.append(f"{name} {wordnets.key(word, synset)}\n")
            xml.append("</sentence>")
        xml.append("</text>")
    return "".join([*xml, "</corpus>"]), "".join(keys)


def write_archive(path, members):
    with tarfile.open(path, "w:xz") as archive:
        for name, text in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(text.encode())
            archive.addfile(info, io.BytesIO(text.encode()))


def write_data(folder):
    for name in ("lexicons", "training", "all-words", "senseval2-lexical-sample", "text"):
        (folder / name).mkdir(parents=True)
    lexicon = lzma.compress(wordnets.english().encode())
    (folder / "lexicons/omw-en-2.0.xml.xz").write_bytes(lexicon)
    # Document d007 is held out for tuning.
    xml, key = all_words([f"d{number:03}" for number in range(12)], LABELLED)
    write_archive(folder / "training/semcor.tar.xz", {"s.data.xml": xml, "s.gold.key.txt": key})
    gloss = (
        f'<w><synset id="v1"><terms><term>run</term></terms><keys><sk>{wordnets.key("run", "run")}'
        "</sk></keys><gloss><def><wf>move</wf><wf>fast</wf></def></gloss></synset></w>"
    )
    (folder / "training/gloss-corpus-verb.xml.gz").write_bytes(gzip.compress(gloss.encode()))
    for name in ("ALL", "semeval2007"):
        xml, key = all_words(["d000"], ["A bank/lender will keep/keep your money/money safe ."])
        (folder / f"all-words/{name}.data.xml").write_text(xml)
        (folder / f"all-words/{name}.gold.key.txt").write_text(key)
    sample = folder / "senseval2-lexical-sample/eng-lex-samp.evaluation.xml"
    sample.write_text("He fished from the <head>bank</head> all day.")
    rng = random.Random(0)
    texts = [*MODERN, *(wordnets.prose(rng, 8) for _ in range(6))]
    lines = [json.dumps({"source": "made up", "text": text}) + "\n" for text in texts]
    (folder / "text/plain.jsonl.xz").write_bytes(lzma.compress("".join(lines).encode()))


def write_labels(folder):
    """Stand-ins for training/data/labels. The last of MODERN is the modern test set."""
    folder.mkdir()
    shore, lender = (wordnets.key("bank", sense) for sense in ("shore", "lender"))

    def place(text):
        start = text.lower().index("bank")
        return [text_digest(text), 0, len(text), start, start + 4]

    tables = {
        "uses-0.tsv": [
            ["document", "from", "to", "start", "end", "lemma", "pos", "senses", "why", "drawn"],
            [*place(MODERN[0]), "bank", "n", lender, "", "random"],
            [*place(MODERN[1]), "bank", "n", "", "name", "random"],
            [*place("The text of this bank is lacking."), "bank", "n", shore, "", "random"],
        ],
        "examples.tsv": [["senses", "text"], [shore, "Reeds grew on the [bank] of the river."]],
        "test.tsv": [
            ["half", "kind", "document", "from", "to", "start", "end", "right", "near"],
            ["tuning", "news", *place(MODERN[2]), lender, ""],
        ],
    }
    for name, rows in tables.items():
        (folder / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    jargon = {
        "domain": "computing", "lemma": "bank", "pos": "n", "definition": "a row of computers",
        "split": "tuning", "examples": ["The bank hummed.", "We cooled the bank."],
        "meant": ["The *bank* of computers is cold."], "other": ["The *bank* gave a loan."],
    }  # fmt: skip
    (folder / "jargon.jsonl").write_text(json.dumps(jargon) + "\n")


def write_encoder(folder, kind, width=16):
    """An untrained RoBERTa or BERT, with a tokenizer that knows the made-up sentences."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    is_roberta = kind == "roberta"
    tokenizer.pre_tokenizer = (
        pre_tokenizers.ByteLevel() if is_roberta else pre_tokenizers.BertPreTokenizer()
    )
    trainer = trainers.BpeTrainer(vocab_size=300, special_tokens=SPECIAL, show_progress=False)
    tokenizer.train_from_iterator([*wordnets.SENTENCES, *wordnets.DEFINITION.values()], trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    config = (RobertaConfig if is_roberta else BertConfig)(
        vocab_size=300,
        hidden_size=width,
        num_hidden_layers=8,
        num_attention_heads=2,
        intermediate_size=32,
        initializer_range=0.3,
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)
