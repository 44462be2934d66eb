"""One invented paper both as arXiv's web page and as a PDF.

Figure 1 is red in the PDF and a green image in the page. Figure 2 is blue in the PDF and an SVG drawing in the page.
"""

from io import BytesIO

from PIL import Image

from tests.fulltext.typesetting import typeset

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
RECORD = {"title": "Owls in Winter", "authors": ["Ada Example"], "arxiv": "2401.01234"}
PAGE_PATH, PDF_PATH = "/arxiv.org/html/2401.01234", "/arxiv.org/pdf/2401.01234v2"
IMAGE_PATH = f"{PAGE_PATH}/face.png"
STAMP = '<div id="watermark-tr">arXiv:2401.01234v2 [cs.SD] 05 Jan 2024</div>'
PROSE = (
    "Owls hunt by ear when the night is dark and the snow lies deep over the fields, so that no vole can be seen.",
    "The facial disc gathers every rustle and leads it to two openings, which sit at different heights on the skull.",
    "We buried loudspeakers under drifts of several depths, and counted how often each bird struck the right spot.",
    "Hawks and crows served as controls, although neither of them would willingly leave its perch after sunset.",
)

_SOURCE = rf"""\documentclass{{article}}\usepackage{{amsmath,color}}
\begin{{document}}\title{{Owls in Winter}}\author{{Ada Example}}\date{{}}\maketitle
\section{{Hearing}} {PROSE[0]}

\begin{{figure}}[h]\centering\textcolor{{red}}{{\rule{{200pt}}{{80pt}}}}
\caption{{The face of a barn owl.}}\end{{figure}}
{PROSE[1]}
\begin{{equation}} d = \alpha t + \beta \end{{equation}}
and so
\begin{{equation}} e = \alpha t - \gamma \end{{equation}}
{PROSE[2]}

\begin{{table}}[h]\centering\caption{{Hits by bird.}}\begin{{tabular}}{{lrr}}\hline Bird & Hits & Misses\\\hline
Barn owl & 81 & 19\\ Hawk & 40 & 60\\ Crow & 12 & 88\\\hline\end{{tabular}}\end{{table}}
\newpage\section{{Sight}} {PROSE[3]}

\begin{{figure}}[h]\centering\textcolor{{blue}}{{\rule{{200pt}}{{80pt}}}}
\caption{{The sky at dusk in January.}}\end{{figure}}
\end{{document}}"""


def pdf():
    return typeset(_SOURCE)


def _equation(tex, number):
    return (
        f'<table class="ltx_equation ltx_eqn_table"><tr class="ltx_eqn_row"><td><math alttext="{tex}"></math></td>'
        f'<td class="ltx_eqn_eqno">({number})</td></tr></table>'
    )


def page(stamp=STAMP):
    equations = _equation(r"d=\alpha t+\beta", 1) + "<p>and so</p>" + _equation(r"e=\alpha t-\gamma", 2)
    return f"""<html><body>{stamp}<article class="ltx_document"><h1>Owls in Winter</h1>
<h2>1 Hearing</h2><p>{PROSE[0]}</p>
<figure><img src="face.png" width="400" height="160"><figcaption>Figure 1: The face of a barn owl.</figcaption></figure>
<p>{PROSE[1]}</p>{equations}<p>{PROSE[2]}</p>
<figure><figcaption>Table 1: Hits by bird.</figcaption><table><tr><td>Bird<td>Hits<td>Misses
<tr><td>Barn owl<td>81<td>19<tr><td>Hawk<td>40<td>60<tr><td>Crow<td>12<td>88</table></figure>
<h2>2 Sight</h2><p>{PROSE[3]}</p>
<figure><object type="image/svg+xml" data="sky.svg" width="400" height="160"></object>
<figcaption>Figure 2: The sky at dusk in January.</figcaption></figure>
<p>This sentence about the moon was written for the web page alone.</p></article></body></html>"""


def serve(server):
    face = BytesIO()
    Image.new("RGB", (400, 160), GREEN).save(face, "PNG")
    server.serve(PAGE_PATH, page())
    server.serve(IMAGE_PATH, face.getvalue())
    server.serve(PDF_PATH, pdf())


def pdf_requests(server):
    return [request.path for request in server.requests if "/pdf/" in request.path]
