"""Slips: errors that a post-editor would mend, and that leave the meaning as it was."""

from directqe.pseudo.chance import Random, pick
from directqe.pseudo.meaning.side import Words

_SHORTEST_MISSPELLED = 6  # letters; a shorter word may turn into another


def slip(words: Words, random: Random) -> Words:
    """A comma too many or too few, a doubled word, the wrong case, or two letters swapped."""
    place = int(random.integers(len(words)))
    word = words[place]
    options = [[]] if word in (",", "，") else [[word, ","]]
    if word.isalpha():
        options += [[word, word], [word[0].swapcase() + word[1:]]]
    if word.isalpha() and len(word) >= _SHORTEST_MISSPELLED:
        letter = random.integers(2, len(word) - 1)
        options += [[word[:letter] + word[letter + 1] + word[letter] + word[letter + 2 :]]] * 2
    return [*words[:place], *pick(options, random), *words[place + 1 :]] or words
