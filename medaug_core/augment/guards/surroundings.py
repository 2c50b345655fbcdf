"""Guards that look at the text on either side of an edit."""

import re

from medaug_core.augment.guards.meaning import is_respelling
from medaug_core.english import FUNCTION_WORDS, is_plural, is_short_form, starts_sentence, word_class, zipf
from medaug_core.mentions import Sense
from medaug_core.records import Edit

_WINDOW = 60
_TAG_WINDOW = 200

# Anything else beside an edit makes it part of a compound, a URL, an address, a path or a code.
_OPENING = "(\"“‘'"
_CLOSED_AFTER = re.compile(r"[)\"”’'.,;?!]*(?:\s|$)")
_TAG_NAME = re.compile(r"[^\W\d]")

_REST_OF_HEADING = re.compile(r"(?:[ /&,-]+[\w()']+){0,5} ?:")
_START_OF_HEADING = re.compile(r"(?:^|\n|[.:] )[ \t]*(?:[A-Z][\w/&,'-]*(?: [\w/&,'-]+){0,4} )?$")
_REST_OF_SHORT_LINE = re.compile(r"(?: [\w/&'-]+){0,3}[ \t\r]*\n")
_START_OF_SHORT_LINE = re.compile(r"(?:^|\n)[ \t]*(?:[A-Z][\w/&'-]*(?: [\w/&'-]+){0,2} )?$")

_DEFINES_ABBREVIATION = re.compile(r"(?: [\w-]+){0,2} ?\(\s?[a-z0-9-]*[A-Z][\w/-]* ?[);,]")
_NEXT_WORD = re.compile(r"\s([^\W\d_][\w'-]*)")

_ADJECTIVE = re.compile(r"(?:al|ic|ar|ary|id|ous|ive),? \w+\s$", re.IGNORECASE)
_PARTICIPLE_OR_ADVERB = re.compile(r"\w\w+[^e]ed|\w\w+[^a]ly|\w+ally|died|used")

_TITLES = word_class("title")
_EVERYDAY = 4.25
_DEFINITE = ("the", "his", "her", "their")
_INTENSIFIERS = ("very", "too", "quite", "rather", "so", "somewhat", "more", "less")
_ENDS_NOUN_PHRASE = FUNCTION_WORDS | word_class("verb", "attribute")
_BEFORE_PARTICIPLE = word_class("auxiliary", "pronoun", "aspect")


class Place:
    """An edit with the text around it."""

    __slots__ = ("after", "before", "new", "old", "previous", "start", "text", "words_before")

    def __init__(self, text: str, edit: Edit) -> None:
        self.text, self.start, self.old, self.new = text, edit.start, edit.old, edit.new
        self.before = text[max(0, edit.start - _WINDOW) : edit.start]
        self.after = text[edit.end : edit.end + _WINDOW]
        self.words_before = self.before.rsplit(None, 3)[-3:]
        self.previous = self.words_before[-1] if self.words_before else ""

    def allows(self, sense: Sense | None, follows_mention: bool) -> bool:
        if self._is_attached() or self._is_in_tag() or self._is_heading():
            return False
        if self._is_proper_name() or self._is_explained():
            return False
        if sense is None:
            return True
        if sense.long_form:
            return not self._is_plural_before_noun()
        return is_respelling(self.old, self.new) or not (
            follows_mention or self._is_in_term() or self._is_verb()
        )

    def _is_attached(self) -> bool:
        left = self.before.rstrip(_OPENING)[-1:]
        return bool(left.strip()) or not _CLOSED_AFTER.match(self.after)

    def _is_in_tag(self) -> bool:
        """Spot [**Name 123**], <PATIENT NAME>, {doctor} and their like."""
        before = self.text[max(0, self.start - _TAG_WINDOW) : self.start + 1]
        if before.rfind("[") > before.rfind("]") or before.rfind("{") > before.rfind("}"):
            return True
        angle = before.rfind("<")
        is_in_angles = angle > before.rfind(">") and bool(_TAG_NAME.match(before, angle + 1))
        return is_in_angles or before.count("**") % 2 == 1

    def _is_heading(self) -> bool:
        if ":" in self.after and _REST_OF_HEADING.match(self.after) and _START_OF_HEADING.search(self.before):
            return True
        if "\n" not in self.after:
            return False
        line = _REST_OF_SHORT_LINE.match(self.after) and _START_OF_SHORT_LINE.search(self.before)
        is_markdown = self.before.rpartition("\n")[2].startswith("#")
        return is_markdown or bool(line and not (line[0] + self.old).islower())

    def _is_proper_name(self) -> bool:
        """A title, or a capital that no sentence start explains, marks a person, place or trial."""
        for word in reversed(self.words_before):
            if word.lower().rstrip(".:") in _TITLES and (not word.startswith("MS") or self.new.isupper()):
                return True
            if not word[0].isupper():
                break
        if self.old.islower() or (self.old.isupper() and self.new.isupper()):
            return False
        following = _NEXT_WORD.match(self.after)
        if following and following[1].istitle() and self.after[0] == " ":
            return True
        capitalised = [word for word in self.old.split() if word[0].isupper() and not is_short_form(word)]
        if capitalised and self.old.startswith(capitalised[0]) and starts_sentence(self.text, self.start):
            del capitalised[0]
        return any(re.split("['’]", word)[0] not in self.new for word in capitalised)

    def _is_explained(self) -> bool:
        """A term beside its abbreviation or its other name must stay, or the pair stops making sense."""
        if "(" in self.after and _DEFINES_ABBREVIATION.match(self.after):
            return True
        if self.previous.endswith("(") and is_short_form(self.old):
            return True
        new, reach = self.new.lower(), len(self.new) + 12
        following = self.after[1:reach].lower()
        repeats_head = following.startswith(new.rpartition(" ")[2].removesuffix("s"))
        return repeats_head or new in following or new in self.before[-reach:].lower()

    def _is_in_term(self) -> bool:
        """Ontologies lack most compounds, so a word that is next to another noun is taken to be in one."""
        if self.previous.endswith(("'s", "’s", "s'")) or self.previous.lower() in ("non", "anti"):
            return True
        if self.old.isalpha() and zipf(self.old) > _EVERYDAY and not is_short_form(self.old):
            # "The chest" is the patient's, but "a chest" or "the chest of" may be furniture.
            return (
                self.previous.lower() not in _DEFINITE
                or self.after.startswith(" of ")
                or self._is_before_noun()
            )
        if self._is_bound_to_previous():
            return True
        if " " in self.old:
            return self._shares_a_word()
        return not is_short_form(self.old) and self._is_before_noun()

    def _is_bound_to_previous(self) -> bool:
        """Spot an eponym, Latin ("symphysis pubis"), and a modifier that the new name would displace."""
        previous = self.previous
        if not previous.isalpha() or previous.lower() in FUNCTION_WORDS:
            return False
        if previous.istitle() and not starts_sentence(self.before, self.before.rindex(previous)):
            return True
        is_latin = (
            self.old.isalpha()
            and previous.endswith(("is", "us", "um", "ae"))
            and not previous.endswith("ous")
        )
        return is_latin or self.new.lower().endswith(f" {self.old.lower()}")

    def _shares_a_word(self) -> bool:
        """Spot "very high blood pressure" and "mitral and tricuspid regurgitation": each needs its words."""
        old, new, previous = self.old.lower().split(), self.new.lower().split(), self.previous.lower()
        if previous in _INTENSIFIERS or previous.endswith("ly"):
            return len(new) == 1 or (previous in _INTENSIFIERS and old[0] != new[0])
        is_coordinated = previous in ("and", "or") and _ADJECTIVE.search(self.before)
        return bool(is_coordinated) and old[-1] != new[-1]

    def _is_before_noun(self) -> bool:
        following = _NEXT_WORD.match(self.after)
        if not following or (self.after[0] == "\n" and following[1].istitle()):
            return False
        word = following[1].lower()
        return not (word in _ENDS_NOUN_PHRASE or _PARTICIPLE_OR_ADVERB.fullmatch(word))

    def _is_plural_before_noun(self) -> bool:
        """Keep "MEP latency" from becoming "motor evoked potentials latency"."""
        following = self.new.endswith("s") and _NEXT_WORD.match(self.after)
        is_modifier = following and (self._is_before_noun() or following[1] in word_class("attribute"))
        return bool(is_modifier) and is_plural(self.new) and not is_plural(self.old)

    def _is_verb(self) -> bool:
        return (
            self.old.lower().endswith("ing")
            and " " not in self.old
            and self.previous.lower() in _BEFORE_PARTICIPLE
        )
