"""Compiles a language: its lexicon, and its .peg files into one grammar.

A rule's terminals are CLASSES of the lexicon and "words in quotation marks". Spaces in the text never matter,
unless a rule asks with JOINED or SPACED. The `# e.g.` lines above a rule are phrases that it matches, and
run as tests; what follows one in [brackets] must be there, and be left over.
"""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from parsimonious import expressions as peg
from parsimonious.grammar import LazyReference, RuleVisitor, rule_grammar
from parsimonious.nodes import Node

from cronpro.grammar import lexicon
from cronpro.grammar.expressions import Choice, Classes, Guarded, Lookahead, Quantifier, Sequence, Terminal
from cronpro.grammar.guards import add_guards
from cronpro.grammar.lexicon import Entry, Lexicon

FOLDER = Path(__file__).parent


class Language(NamedTuple):
    lexicon: Lexicon
    rules: dict[str, peg.Expression]
    bits: dict[str, Classes]


class _Compiler(RuleVisitor):
    """Builds rules over words, as parsimonious's own TokenRuleVisitor does over tokens."""

    def __init__(self) -> None:
        super().__init__()
        self.literals: list[Entry] = []
        self.references: set[str] = set()
        self._terminal = cache(Terminal)
        self.compounds: list[Guarded] = []

    def _noted(self, expression: Guarded) -> Guarded:
        self.compounds.append(expression)
        return expression

    def visit_spaceless_literal(self, spaceless_literal: Node, visited_children: Any) -> Any:
        self.literals.append(Entry(spaceless_literal.text, "", spaceless_literal.text[1:-1]))
        return self._terminal(spaceless_literal.text)

    def visit_reference(self, node: Node, reference: Any) -> Any:
        if reference[0].isupper():
            return self._terminal(reference[0])
        self.references.add(reference[0])
        return LazyReference(reference[0])

    def visit_ored(self, node: Node, ored: Any) -> Any:
        # parsimonious has joined each alternative's terms in a sequence of its own kind.
        members = [
            self._noted(Sequence(*each.members)) if type(each) is peg.Sequence else each
            for each in super().visit_ored(node, ored).members
        ]
        return self._noted(Choice(*members))

    def visit_sequence(self, node: Node, sequence: Any) -> Any:
        return self._noted(Sequence(*super().visit_sequence(node, sequence).members))

    def visit_quantified(self, node: Node, quantified: Any) -> Any:
        plain: Any = super().visit_quantified(node, quantified)
        return self._noted(Quantifier(*plain.members, min=plain.min, max=plain.max))

    def visit_lookahead_term(self, node: Node, lookahead_term: Any) -> Any:
        return self._noted(Lookahead(lookahead_term[1]))

    def visit_not_term(self, node: Node, not_term: Any) -> Any:
        return self._noted(Lookahead(not_term[1], negative=True))

    def visit_rule(self, node: Node, rule: Any) -> Any:
        label, equals, expression = rule
        # A rule that only names another still needs a node of its own.
        alone = isinstance(expression, LazyReference | Terminal)
        return super().visit_rule(
            node, [label, equals, self._noted(Sequence(expression)) if alone else expression]
        )


def rule_files(language: str) -> list[Path]:
    return [FOLDER / "notations.peg", *sorted((FOLDER / language).glob("*.peg"))]


def lexicon_files(language: str) -> list[Path]:
    return sorted((FOLDER / language / "lexicon").glob("*.txt"))


def _check_names(source: str, references: set[str]) -> None:
    defined = Counter(re.findall(r"^(\w+) =", source, re.MULTILINE))
    for name in sorted(references | defined.keys()):
        if defined[name] != 1:
            raise ValueError(f'The grammar defines the rule "{name}" {defined[name]} times, not once.')


def compiled(language: str) -> Language:
    compiler = _Compiler()
    source = "\n".join(path.read_text("utf-8") for path in rule_files(language))
    rules, _ = compiler.visit(rule_grammar.parse(source))
    _check_names(source, compiler.references)
    bits = add_guards(compiler.compounds)
    listed = [entry for path in lexicon_files(language) for entry in lexicon.entries(path)]
    return Language(Lexicon(listed + compiler.literals), dict(rules), bits)
