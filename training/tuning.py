"""Fit the few weights that join a method's evidence, on the tuning data and through the product."""

import json
import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree

import numpy as np
from scipy.optimize import minimize

from training.corpus import is_held_out
from training.labelled import archive_members
from wsdengine.corpus import reading
from wsdengine.corpus.readers.base import Notes, ReadOptions
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.base import Method
from wsdengine.methods.batch import Batch
from wsdengine.methods.catalogue import Settings
from wsdengine.methods.gloss_dfr import GlossDfr
from wsdengine.records import Document
from wsdengine.results import keys
from wsdengine.runs.workbench import Workbench
from wsdengine.scoring import combining
from wsdengine.scoring.groups import Groups

log = logging.getLogger(__name__)

SEMEVAL_WEIGHT = 4
"""semeval2007 is small, but it is the only tuning text that WordNet's counts have not seen."""


@dataclass
class TuningData:
    documents: list[Document]
    gold: dict[str, list[str]]


def write_held_out(data: Path, folder: Path) -> Path:
    """SemCor's held-out documents, without their names, as an all-words file and its key."""
    files = archive_members(data / "training/semcor.tar.xz", ".data.xml", ".key.txt")
    xml, key = (files[name] for name in sorted(files))
    root = ElementTree.fromstring(xml)
    root[:] = [text for text in root if is_held_out(f"{text.get('part')}/{text.get('id')}")]
    kept = set()
    for instance in list(root.iter("instance")):
        instance.set("id", f"semcor.{instance.get('id')}")
        if instance.get("pn"):
            instance.tag, instance.attrib = "wf", {"pos": "X"}
        kept.add(instance.get("id"))
    for text in root:
        text.set("id", f"semcor.{text.get('id')}")
    lines = [f"semcor.{line}" for line in key.decode().splitlines()]
    (folder / "held-out.gold.key.txt").write_text(
        "".join(f"{x}\n" for x in lines if x.split()[0] in kept)
    )
    ElementTree.ElementTree(root).write(folder / "held-out.data.xml")
    return folder / "held-out.data.xml"


def read_tuning_data(data: Path) -> TuningData:
    with TemporaryDirectory() as folder:
        paths = [write_held_out(data, Path(folder)), data / "all-words/semeval2007.data.xml"]
        gold = keys.read_key(keys.beside(paths[0])) | keys.read_key(keys.beside(paths[1]))
        documents = list(reading.read_paths(paths, ReadOptions(), Notes()))
    return TuningData(documents, gold)


def fair_batches(
    bench: Workbench, method: Method, data: TuningData
) -> Iterator[tuple[Batch, np.ndarray, np.ndarray]]:
    """Ambiguous targets, whether each candidate is right, and each target's weight.

    WordNet's counts, and so its ranks, come from SemCor. A document's own labels are taken out.
    """
    own = Counter(
        (name.rsplit(".", 2)[0], key) for name, right in data.gold.items() for key in right
    )
    for whole in bench.batches(method):
        batch = whole.only(whole.candidates.sizes > 1)
        groups, details = batch.candidates, bench.lexicon.details(batch.sense.tolist())
        pairs = list(
            zip(
                groups.spread(batch.targets.source_id),
                [details[s].sense_key for s in batch.sense.tolist()],
                strict=True,
            )
        )
        is_semcor = np.array([name.startswith("semcor") for name in batch.targets.source_id])
        taken = groups.spread(is_semcor) * [own[name.rsplit(".", 2)[0], key] for name, key in pairs]
        count, rank = np.maximum(batch.count - taken, 0), batch.rank.astype(float)
        for span in map(groups.span, np.flatnonzero(is_semcor)):
            # Senses that now tie share a rank, if this document is what had parted them.
            for tied in (count[span] == value for value in np.unique(count[span])):
                places = (count[span] > count[span][tied][0]).sum() + np.arange(1, tied.sum() + 1)
                rank[span][tied] = places.mean() if taken[span][tied].any() else places
        batch.count, batch.rank = count, rank
        yield (
            batch,
            np.array([key in data.gold[name] for name, key in pairs]),
            np.where(is_semcor, 1, SEMEVAL_WEIGHT),
        )


@dataclass
class Table:
    """Features by candidate, over all the tuning targets."""

    features: dict[str, np.ndarray]
    targets: Groups
    uses: np.ndarray
    pos: np.ndarray
    is_right: np.ndarray
    weight: np.ndarray

    def log_probabilities(self, weights: dict[str, float]) -> np.ndarray:
        return combining.combine(self.features, weights, self.targets, self.uses, self.pos)[0]

    def loss(self, weights: dict[str, float]) -> float:
        right = self.targets.sum(np.exp(self.log_probabilities(weights)) * self.is_right)
        return float(np.average(-np.log(right + 1e-4), weights=self.weight))

    def accuracy(self, weights: dict[str, float]) -> float:
        winners = self.targets.best(self.log_probabilities(weights))
        return float(np.average(self.is_right[winners], weights=self.weight))

    def fit(self, fixed: dict[str, float]) -> dict[str, float]:
        free = [name for name in (*self.features, combining.AGREEMENT) if name not in fixed]
        free += combining.EMPHASES if "encoder" in self.features else ()
        spread = np.array(
            [self.features[name].std() if name in self.features else 1 for name in free]
        )

        def weights(values: np.ndarray) -> dict[str, float]:
            return fixed | dict(zip(free, np.round(values / spread, 9).tolist(), strict=True))

        best = minimize(
            lambda x: self.loss(weights(x)),
            np.zeros(len(free)),
            method="BFGS",
            options={"eps": 1e-5, "gtol": 3e-4},
        )
        return {name: round(value, 4) for name, value in weights(best.x).items()}


def tabulate(bench: Workbench, method: GlossDfr, data: TuningData) -> Table:
    parts = []
    for batch, is_right, weight in fair_batches(bench, method, data):
        features = method.features(batch)
        for frame in method.glosses.FRAMES:
            alone = dict.fromkeys(method.glosses.FRAMES, 0.0) | {frame: 1.0}
            found = method.glosses.weigh(batch, alone)
            features[frame] = found.exact + found.topical
        passages = np.array([passage.id for passage in batch.passages])[batch.targets.passage]
        uses = batch.candidates.spread(passages) << 32 | batch.sense
        pos = batch.candidates.spread(bench.lexicon.index.pos[batch.targets.entry])
        parts.append((features, batch.candidates.sizes, uses, pos, is_right, weight))
    features = {name: np.concatenate([part[0][name] for part in parts]) for name in parts[0][0]}
    sizes, *columns = (np.concatenate([part[n] for part in parts]) for n in range(1, 6))
    return Table(features, Groups(sizes), *columns)


def fit_weights(table: Table) -> dict[str, dict[str, float]]:
    """Weights for lexicons with counts, and for those with ranks alone.

    Even without a document's own labels, WordNet's counts suit SemCor better than other text. So
    SemCor gets prior weights of its own, which are thrown away; those kept are semeval2007's.
    """
    in_semcor = table.targets.spread(table.weight == 1)
    extra = {f"{name} in SemCor": table.features[name] * in_semcor for name in ("count", "rank")}
    widened = replace(table, features=table.features | extra)
    fitted = {}
    for kind, fixed in (("counts", {}), ("ranks", {"count": 0.0, "count in SemCor": 0.0})):
        weights = widened.fit(fixed)
        fitted[kind] = {name: value for name, value in weights.items() if name not in extra}
        log.info(
            "%s: loss %.4f, accuracy %.4f",
            kind,
            widened.loss(weights),
            table.accuracy(fitted[kind]),
        )
    return fitted


def tune(lexicon: Lexicon, settings: Settings, data: Path, path: Path) -> None:
    """Fit a method's weights and write them to `path`."""
    bench, tuning = Workbench(lexicon), read_tuning_data(data)
    with bench.holding(tuning.documents):
        method = bench.method(settings)
        assert isinstance(method, GlossDfr)
        path.write_text(json.dumps(fit_weights(tabulate(bench, method, tuning)), indent=1) + "\n")
