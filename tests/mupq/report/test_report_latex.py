import re
import shutil
import subprocess

import pytest
from made_up import AWKWARD, BOARD, PUBLISHED, awkward, convert, record, saved


@pytest.fixture
def typeset(tmp_path):
    """Compiles once, and gives the text of the pages."""
    tools = all(map(shutil.which, ("pdflatex", "pdftotext", "kpsewhich")))
    if not tools or subprocess.run(["kpsewhich", "booktabs.sty"], capture_output=True).returncode:
        pytest.skip("needs pdflatex with booktabs, and pdftotext")

    def run(source):
        (tmp_path / "tables.tex").write_text(source, "ascii")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "tables.tex"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
        assert not re.search(r"Overfull \\vbox|Float too large|Rerun", done.stdout)
        command = ["pdftotext", "-layout", "tables.pdf", "-"]
        return " ".join(subprocess.check_output(command, cwd=tmp_path, text=True).split())

    return run


def test_the_document_compiles_and_so_do_its_tables_in_another(typeset, tmp_path):
    others = record("dh", primitive="crypto_dh"), record("sig", primitive="crypto_sign")
    source = convert("latex", saved(tmp_path, record(published=PUBLISHED), *others)).out
    tables = re.findall(r"(?s)\\begin\{table\}.*?\\end\{table\}", source)
    assert len(tables) == 14 and all(r"\toprule" in table for table in tables)
    paper = r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}"
    for document in (source, paper + tables[0] + tables[-1] + r"\end{document}"):
        text = typeset(document)
        assert "toy m4 1 1,000 2,000 3,000" in text and "0.25 A fast paper" in text


def test_text_stays_text(typeset, tmp_path):
    text = typeset(convert("latex", saved(tmp_path, *map(awkward, AWKWARD))).out)
    for words in (r"\input{missing}\end{tabular}", "<script>", "[1ex] 50% $x", "[U+683C]", " --"):
        assert words in text


@pytest.mark.parametrize("count", [70, 200])
def test_long_tables_lose_no_row(typeset, count, tmp_path):
    records = (record(f"scheme{k}", (k + 1,), security="broken", size=None) for k in range(count))
    text = typeset(convert("latex", saved(tmp_path, *records)).out)
    assert all(f"scheme{k} m4 1 {k + 1} " in text for k in range(count))
    assert "Speed Evaluation: Key Encapsulation Schemes (part 3 of" in text and ": broken." in text


def test_a_comparison_and_an_empty_folder_compile(typeset, tmp_path):
    assert "no results" in typeset(convert("latex", tmp_path).out)
    board, model = saved(tmp_path / "a", record(under=BOARD)), saved(tmp_path / "b", record())
    assert "Error of the Model" in typeset(convert("latex", model, "--baseline", board).out)
