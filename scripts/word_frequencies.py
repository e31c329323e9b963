"""Write hermes_grid/text/frequencies.txt. It needs `pip install wordfreq`, which is too large to depend on."""

import math
from collections import Counter
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import wordfreq

from hermes_grid.text import frequency
from hermes_grid.text.fold import fold, is_han
from hermes_grid.text.terms import all_terms

CREDIT = f"""\
# How common a term is, on the Zipf scale: 3 is once in a million words, and 6 once in a thousand.
# Adapted from the English and Chinese lists of wordfreq {version("wordfreq")} by Robyn Speer
# (https://github.com/rspeer/wordfreq): summed by stem, character and pair, and cut to the commoner ones.
# This file is under CC BY-SA 4.0 (https://creativecommons.org/licenses/by-sa/4.0/).
# wordfreq draws on Google Books Ngrams, the Leeds Internet Corpus, Wikipedia, ParaCrawl, OpenSubtitles,
# and the freely available SUBTLEX lists by Marc Brysbaert and others.
"""
RAREST = 4.0


def main() -> None:
    shares: Counter[str] = Counter()
    for word, share in wordfreq.get_frequency_dict("en", "small").items():
        if word.isascii() and word.isalpha():
            shares[all_terms(word)[0]] += share
    for word, share in wordfreq.get_frequency_dict("zh", "small").items():
        if all(map(is_han, word := fold(word))):
            for term in [*word, *map("".join, pairwise(word))]:
                shares[term] += share
    zipfs = {term: math.log10(share) + 9 for term, share in shares.items()}
    lines = sorted(f"{term} {zipf:.1f}\n" for term, zipf in zipfs.items() if zipf >= RAREST)
    Path(frequency.PATH).write_text(CREDIT + "".join(lines), "utf-8", newline="\n")


if __name__ == "__main__":
    main()
