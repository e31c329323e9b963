"""The two methods that `recall` is compared with. Each ranks texts for a query."""

from __future__ import annotations

import functools
import re
import sqlite3
from typing import Any, Protocol

Ranking = list[tuple[int, float]]  # position of the text and its score, best first

MODELS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}


class Ranker(Protocol):
    def __init__(self, texts: list[str], language: str) -> None: ...

    def rank(self, queries: list[str], count: int) -> list[Ranking]: ...


class PlainFts:
    """FTS5 as it comes: the porter tokenizer for English, trigrams for Chinese, any term may match."""

    def __init__(self, texts: list[str], language: str) -> None:
        self.language = language
        self.db = sqlite3.connect(":memory:")
        self.db.execute(
            f"CREATE VIRTUAL TABLE t USING fts5(text, tokenize={'porter' if language == 'en' else 'trigram'})"
        )
        self.db.executemany("INSERT INTO t (rowid, text) VALUES (?, ?)", enumerate(texts))

    def rank(self, queries: list[str], count: int) -> list[Ranking]:
        sql = "SELECT rowid, -rank FROM t WHERE t MATCH ? ORDER BY rank LIMIT ?"
        return [self.db.execute(sql, (self._any_term(query), count)).fetchall() for query in queries]

    def _any_term(self, query: str) -> str:
        words = re.findall(r"\w+", query)
        if self.language == "zh":
            words = [word[i : i + 3] for word in words for i in range(len(word) - 2)]
        return " OR ".join(f'"{word}"' for word in dict.fromkeys(words)) or '""'


class MiniLm:
    """Cosine similarity of sentence embeddings."""

    def __init__(self, texts: list[str], language: str) -> None:
        self.model = _model(language)
        self.vectors = self.model.encode(texts, normalize_embeddings=True)

    def rank(self, queries: list[str], count: int) -> list[Ranking]:
        similarities = self.model.encode(queries, normalize_embeddings=True) @ self.vectors.T
        return [[(int(i), float(row[i])) for i in (-row).argsort()[:count]] for row in similarities]


@functools.cache
def _model(language: str) -> Any:
    from sentence_transformers import SentenceTransformer  # not needed with --ours-only

    return SentenceTransformer(MODELS[language], device="cpu")
