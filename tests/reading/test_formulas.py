import pytest

from spacy_qgen.reading.clean import CleanText
from spacy_qgen.reading.document import Document
from spacy_qgen.reading.prose import Prose
from spacy_qgen.text.formulas import whole_formula

HALF = "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>"


@pytest.mark.parametrize("is_markdown", [True, False])
@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"$6.02 \times 10^{23}$", "6.02 × 10²³"),
        (r"\(\frac{a+b}{2c}\)", "(a + b)/(2c)"),
        (r"$3\frac{1}{2}$ or 2$\frac14$", "3 1/2 or 2 1/4"),
        (r"$$E = \frac12 mv^2$$", "E = (1/2)mv²"),
        (r"\[ 2^{n+1} - x^n y \]", "2^(n+1) − x^n y"),
        (r"$\log_2 8 = \sqrt[3]{27}$", "log₂ 8 = ∛27"),
        (r"$\left(\frac12\right)^2 < {2^3}^2$", "(1/2)² < (2³)²"),
        (r"$-5\,\mu\mathrm{m}$ at $90^\circ$ in CO$_2$", "−5 μm at 90° in CO₂"),
        (r"$5% \not= \frac{1}{RC} + \sqrt2 g$ or $\frac12$x", "5% ≠ 1/(RC) + √2 g or 1/2 x"),
        *((same, same) for same in ("3$/h, 24$/day", "5$-10$", "10^3-10^6 or x^2+y^2", "$x+$y")),
        (r"$1{,}000$ or $x$", "1,000 or x"),
        (r"$\begin{pmatrix}1&2\\3&4\end{pmatrix}$", "[formula]"),
        (r"$\binom{5}{2}$, $\cancel{3}$, $\unknown{7}$, $\frac{1$", ", ".join(["[formula]"] * 4)),
        *((prices, prices) for prices in ("$5 and $10", "US$7-$9 or 5$", "$5, or 2^3 for 5$", "$HOME^$PATH")),
    ],
)
def test_latex(source, text, is_markdown):
    assert (
        CleanText(Document("d", f"It is {source} now.", is_markdown=is_markdown)).text == f"It is {text} now."
    )


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (f"3{HALF}", "3 1/2"),
        ("<math><msqrt><mn>2</mn></msqrt><mspace/><mi>𝑥</mi></math>", "√2 x"),
        ("<m:math><m:semantics><m:msup><m:mn>10</m:mn><m:mn>3</m:mn></m:msup>"
         "<m:annotation-xml><m:cn>103</m:cn></m:annotation-xml></m:semantics></m:math>", "10³"),
        (f"<span class=katex><span class=katex-mathml>{HALF}</span><span aria-hidden=true>21</span></span>",
         "1/2"),
        (f"<span class=mwe-math-element><span style='display: none'>{HALF}</span><img alt=x></span>", "1/2"),
        (f"<mjx-container><svg></svg><mjx-assistive-mml>{HALF}</mjx-assistive-mml></mjx-container>", "1/2"),
        ("<span class=MathJax_Preview>23</span><span class=MathJax>23</span>"
         "<script type=math/tex>2^3</script>",
         "2³"),
        ("<span class='math inline'>2^3</span>", "2³"),
        ("<img class=latex alt='2^3'>", "2³"),
        ("<img class=equation src=a.png>", "[formula]"),
        ("<span class=katex>21</span>", "[formula]"),
        ("<math><munder><mo>lim</mo><mn>0</mn></munder></math>", "[formula]"),
        ("3<span class=sfrac>1<span class=sr-only>/</span>2</span>", "3 1/2"),
        ("3<sup>1</sup>/<sub>2</sub>, <sup>1</sup>⁄4 or 10<sup>3</sup>/4", "3 1/2, 1⁄4 or 10³/4"),
        ("3 m/sec<sup>2</sup> on 40 miles<sup>2</sup>", "3 m/sec² on 40 miles²"),
        ("2000<sup>2</sup> or 1010<sub>2</sub>", "2000² or 1010₂"),
        ("10<sup>−<b>4</b></sup>, 2<sup>n+1</sup>, e<sup>kt</sup>, V<sub>max</sub>",
         "10⁻⁴, 2^(n+1), e^(kt), V_max"),
        ("the 19<sup>th</sup> Ca<sup>2+</sup> or <sup>14</sup>C", "the 19th Ca²⁺ or ¹⁴C"),
        ("Oslo<sup>3,4</sup> in 1931<sup>2</sup>, Rome<sup>a</sup> or 5<sup>[b]</sup>",
         "Oslo in 1931, Rome or 5"),
        ("<math><mn>2</mn><mo>&InvisibleTimes;</mo><mn>3</mn><mo>&#x2062;</mo><mi>x</mi></math>", "2 × 3x"),
        ("the radius<sup>2</sup> or (span)<sup>2</sup>", "the radius² or (span)²"),
        ("10<span style='font-size: 70%; vertical-align: top'>4</span>, 2<small class=sup>5</small>",
         "10⁴, 2⁵"),
        ("1900<a href=#n1>12</a> in part <a href=#p3>3</a>", "1900 in part 3"),
        ("Li<a href=#fn1>3</a> or 5<sup><a href=#n>2</a></sup>", "Li or 5"),
    ],
)  # fmt: skip
def test_formulas_and_raised_text_in_a_page(markup, text):
    assert Prose(f"<p>It is {markup} now.").text == f"It is {text} now."


def test_a_formula_that_is_set_apart_goes_on_with_its_sentence():
    source = "The law reads\n\n$$F = ma$$\n\nwhere m is mass.\n\nIt is old."
    clean = CleanText(Document("d", source, is_markdown=True))
    assert clean.text == "The law reads F = ma where m is mass.\n\nIt is old."


@pytest.mark.parametrize(
    ("part", "whole"),
    [("6.02", "6.02 × 10²³"), ("10²³ atoms", "6.02 × 10²³ atoms"), ("3", "3 1/2"),
     ("n+1", "2^(n+1)"), ("N", "N")],
)  # fmt: skip
def test_an_answer_takes_in_the_formula_that_it_cuts(part, whole):
    text = "So 3 1/2 or N = 6.02 × 10²³ atoms, or 2^(n+1)."
    assert text[slice(*whole_formula(text, text.index(part), text.index(part) + len(part)))] == whole
