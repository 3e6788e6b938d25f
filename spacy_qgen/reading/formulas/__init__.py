"""Mathematics as one line of plain text. LaTeX and Office's equations go by way of MathML."""
