"""Tables of what LaTeX's macros print, and the Unicode forms of accents, alphabets and scripts."""

import re
import unicodedata

from tui_papers.text.cleaning import to_nfc
from tui_papers.text.markup.styles import Style, unstyled


def _table(entries: str) -> dict[str, str]:
    """Read entries such as `le,leq=≤`."""
    pairs = (entry.split("=", 1) for entry in entries.split())
    return {name: value for names, value in pairs for name in names.split(",")}


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Letters and marks that stand inside a word, so that the space after their macro only ends its name.
LETTERS = _table("""
    aa=å AA=Å ae=æ AE=Æ oe=œ OE=Œ o=ø O=Ø l=ł L=Ł ss=ß i=ı j=ȷ dh=ð DH=Ð dj=đ DJ=Đ th=þ TH=Þ ng=ŋ
    textquotesingle=' textquoteright=’ textquoteleft=‘ textquotedblleft=“ textendash=– textemdash=—
    textunderscore=_ textbackslash=\\ slash=/ textasciitilde=~ textasciicircum=^ textdollar=$
""")
OPERATORS = _table("""
    times,texttimes=× cdot,cdotp,textperiodcentered=· pm,textpm=± mp=∓ div=÷ circ=∘ bullet,textbullet=•
    le,leq,leqslant=≤ ge,geq,geqslant=≥ ne,neq=≠ ll=≪ gg=≫ lt,textless=< gt,textgreater=> equiv=≡
    sim,thicksim=∼ approx,thickapprox=≈ simeq=≃ cong=≅ asymp=≍ propto=∝ lesssim=≲ gtrsim=≳ doteq=≐
    triangleq=≜ coloneqq,defeq=≔ prec=≺ succ=≻ preceq,preccurlyeq=≼ succeq,succcurlyeq=≽ perp=⊥ parallel=∥
    in=∈ notin=∉ ni=∋ subset=⊂ subseteq=⊆ subsetneq=⊊ supset=⊃ supseteq=⊇ sqsubseteq=⊑ cup=∪ cap=∩
    setminus=∖ wedge,land=∧ vee,lor=∨ oplus=⊕ otimes=⊗ odot=⊙ ominus=⊖ rtimes=⋊ ltimes=⋉ mid=| nmid=∤
    to,rightarrow,longrightarrow,textrightarrow=→ gets,leftarrow,longleftarrow=← mapsto,longmapsto=↦
    leftrightarrow,longleftrightarrow=↔ Rightarrow,Longrightarrow,implies=⇒ Leftarrow=⇐ hookrightarrow=↪
    Leftrightarrow,Longleftrightarrow,iff=⇔ rightleftharpoons=⇌ leadsto,rightsquigarrow=⇝ models=⊨ vdash=⊢
    nleq=≰ ngeq=≱ nsubseteq=⊈ supsetneq=⊋ sqcup=⊔ sqcap=⊓ uplus=⊎ oslash=⊘ boxplus=⊞ boxtimes=⊠ circledast=⊛
    bowtie=⋈ lessgtr=≶ gtrless=≷ triangleright=▷ triangleleft=◁ twoheadrightarrow=↠ rightharpoonup=⇀
    rightrightarrows=⇉ leftrightarrows=⇆ eqqcolon=≕ dashv=⊣ vDash=⊨
""")
SYMBOLS = _table("""
    alpha=α beta=β gamma=γ delta=δ epsilon,varepsilon,eps=ε zeta=ζ eta=η theta=θ vartheta=ϑ iota=ι
    kappa,varkappa=κ lambda=λ mu=μ nu=ν xi=ξ pi=π varpi=ϖ rho,varrho=ρ sigma=σ varsigma=ς tau=τ upsilon=υ
    phi=ϕ varphi=φ chi=χ psi=ψ omega=ω Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Upsilon=Υ Phi=Φ
    Psi=Ψ Omega=Ω ell=ℓ hbar=ℏ aleph=ℵ imath=ı jmath=ȷ infty=∞ partial=∂ nabla=∇ emptyset,varnothing=∅
    Re=ℜ Im=ℑ R,RR,reals,Real,Reals=ℝ N,NN=ℕ Z,ZZ=ℤ E,EE=𝔼 sum=∑ prod=∏ int=∫ iint=∬ iiint=∭ oint=∮ bigcup=⋃ bigcap=⋂
    bigwedge=⋀ bigvee=⋁ bigoplus=⨁ bigotimes=⨂ bigodot=⨀ bigsqcup=⨆ coprod=∐ nexists=∄ blacksquare=■
    Uparrow=⇑ Downarrow=⇓ forall=∀ exists=∃ neg,lnot=¬ top,intercal=⊤ bot=⊥ angle=∠
    ast,star,textasteriskcentered=* prime=′ dagger,dag=† ddagger,ddag=‡ sharp=♯ flat=♭ natural=♮ surd=√
    dots,ldots,dotsc,textellipsis=… cdots,dotsb=⋯ vdots=⋮ ddots=⋱ uparrow=↑ downarrow=↓ nearrow=↗ searrow=↘
    langle=⟨ rangle=⟩ lceil=⌈ rceil=⌉ lfloor=⌊ rfloor=⌋ lbrace,braceleft={ rbrace,braceright=} lbrack=[
    rbrack=] vert,lvert,rvert=| Vert,lVert,rVert,|=‖ backslash=\\ colon=: square,Box=□ triangle=△
    diamond,Diamond=◇ checkmark=✓ degree=° percent=% S,section=§ P=¶ copyright=© registered=®
    trademark=™ euro=€ pounds,sterling=£ yen=¥ cent=¢ permil,perthousand=‰ quotedblright=” quotedbl="
    guillemotleft,guillemetleft=« guillemotright,guillemetright=» LaTeX=LaTeX TeX=TeX BibTeX=BibTeX
    ie=i.e. eg=e.g. etc=etc. vs=vs. wrt=w.r.t. iid=i.i.d. aka=a.k.a. cf=cf.
""") | {"etal": "et al.", "textbar": "|"}
# Punctuation of BibLaTeX and other packages that stands between two words with no space after it.
JOINERS = _table("""
    hyphen,nbhyphen,texthyphen,nobreakhyphen,bibinithyphendelim=- addslash,textslash,textfractionsolidus=/
    addat=@ addbdot,addbdotbefore=. addplus=+ bibrangedash,bibdatedash,endash,ndash=–
    emdash,mdash,dash,Dash=— apos,textapostrophe='
    glqq,quotedblbase=„ glq,quotesinglbase=‚ guilsinglleft=‹ flqq=« textexclamdown=¡ textquestiondown=¿
""") | dict.fromkeys(_names("hyphenate nobreakdash nobreak leavevmode unskip isdot midsentence"), "")
# Signs of textcomp, BibLaTeX and the astronomy journals.
SIGNS = _table("""
    textasciimacron,textmacron=¯ textasciiacute=´ textasciigrave=` textasciidieresis=¨ textasciibreve=˘
    textasciicaron=ˇ textacutedbl=˝ texttildelow=~ textonehalf=½ textonequarter=¼ textthreequarters=¾
    textonesuperior=¹ texttwosuperior=² textthreesuperior=³ textminus=− textplus=+ textequals== textdiv=÷
    textlnot=¬ textleq=≤ textgeq=≥ textapprox=≈ textleftarrow=← textohm=Ω textmho=℧ textmicro=µ
    textcelsius,celsius=°C textnumero=№ textordfeminine=ª textordmasculine=º textparagraph,textpilcrow=¶
    textdaggerdbl=‡ textbardbl=‖ textbrokenbar=¦ textpertenthousand=‱ textservicemark=℠ textcurrency=¤
    textampersand=& texthash,textnumbersign=# textvisiblespace=␣ textopenbullet=◦ textinterrobang=‽
    grqq=“ grq=‘ frqq=» guilsinglright=› adddot,addperiod,bibinitperiod=. addcolon=: addsemicolon=;
    addexclam=! addquestion=? arcsec=″ arcmin=′ degr=° sun,Sun=☉ earth=⊕ micron=µm
""") | {"addcomma": ",", "adddotspace": ". "}
FUNCTIONS = _names("""
    log ln lg exp sin cos tan cot sinh cosh tanh arcsin arccos arctan min max arg argmin argmax sup inf lim
    liminf limsup det dim deg gcd ker Pr mod bmod poly polylog rank tr diag
""")
SPACES = _names("""
    quad qquad enspace thinspace space newline linebreak hfill cr , ; : > \\ nobreakspace addspace addnbspace
    addthinspace addnbthinspace addabbrvspace bibinitdelim bibnamedelima bibnamedelimb bibnamedelimc
    bibnamedelimd bibnamedelimi
""") | {" ", "\n"}

STYLES: dict[str, Style] = {
    **dict.fromkeys(_names("textbf mathbf bm boldsymbol pmb bold paragraph bf bfseries"), "bold"),
    **dict.fromkeys(_names("emph textit textsl em it sl itshape slshape"), "italic"),
    **dict.fromkeys(_names("texttt mathtt tt ttfamily"), "code"),
    **dict.fromkeys(_names("underline uline ul"), "underline"),
}
# Style macros that act on the rest of their group; the others take an argument.
SWITCHES = _names("bf bfseries em it sl itshape slshape tt ttfamily")
# Macros that print their argument unchanged.
WRAPPERS = _names("""
    text textrm textsf textsc textup textmd textnormal mbox hbox fbox mathrm mathsf mathit mathnormal
    ensuremath smash boxed mathop mathbin mathrel mathord underbrace overbrace mathclap mathllap mathrlap
""")
# Macros that print nothing.
SILENT = _names("""
    rm sf sc scshape upshape rmfamily sffamily normalfont selectfont boldmath tiny scriptsize footnotesize
    small normalsize large Large LARGE huge displaystyle textstyle scriptstyle limits nolimits left right
    middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr noindent centering xspace relax
    protect nonumber allowbreak smallskip medskip bigskip footnotemark hline ! / - @
""")
# Macros whose first argument is a setting, not text.
SETTINGS = _names("""
    begin end color textcolor colorbox label vspace hspace scalebox raisebox fontfamily hyperlink
    phantom hphantom vphantom
""")
# Each accent macro's combining character.
ACCENTS = _table("""
    `,grave=\u0300 ',acute=\u0301 ^,hat,widehat=\u0302 ~,tilde,widetilde,Tilde=\u0303 bar,overline=\u0304
    u,breve=\u0306 .,dot=\u0307 ",ddot=\u0308 r,mathring=\u030a H=\u030b v,check=\u030c d=\u0323 c=\u0327
    k=\u0328 b=\u0331 vec,overrightarrow=\u20d7 not=\u0338
""") | {"=": "\u0304"}
ALPHABETS = _table("mathbb,mathds,mathbbm,Bbb=DOUBLE-STRUCK mathcal,mathscr,cal=SCRIPT mathfrak=FRAKTUR")
# Macros that print their argument between a pair of brackets.
FENCES = _table("norm=‖‖ abs=|| ceil=⌈⌉ floor=⌊⌋ set={} paren=() ket=|⟩ bra=⟨| braket=⟨⟩")

_SCRIPT_GLYPHS = {
    "^": dict(
        zip(
            "0123456789+-−=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUW⊤∘*∗′†®™",
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁᵂᵀ°**′†®™",
            strict=True,
        )
    ),
    "_": dict(zip("0123456789+-−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)),
}
_WORD = re.compile(r"[A-Za-z]{3}")
_ONE_TERM = re.compile(r"[A-Za-z]+|\d+(?:\.\d+)?|.[\u0300-\u036f]*|\([^()]*\)")


def symbol(name: str) -> str | None:
    """What a macro without arguments prints, also in its `text`, `up` or `var` variant."""
    found = SYMBOLS.get(name) or OPERATORS.get(name)
    if not found and name.startswith(("text", "up", "var")):
        return SYMBOLS.get(name.removeprefix("text").removeprefix("up").removeprefix("var"))
    return found


def accented(text: str, accent: str) -> str:
    """The text under the accent of that name."""
    letters = unstyled(text).strip().replace("ı", "i").replace("ȷ", "j")
    if not letters:
        return "" if accent.isalpha() else accent
    if sum(not unicodedata.combining(char) for char in letters[:8]) == 1:
        return to_nfc(letters + ACCENTS[accent])
    # A mark on the first letter says something else about a sum, and about the mean of a power.
    is_one_term = not re.search(r"[-−+/(,·×∪∩∧∨]", re.sub(r"[_^]\([^()]*\)", "", letters))
    is_mean_of_power = accent == "overline" and re.search("[²³⁴^]", letters)
    if len(accent) == 1 or (is_one_term and not is_mean_of_power and not letters[1].isalpha()):
        return letters[0] + ACCENTS[accent] + letters[1:]
    return f"{accent.removeprefix('wide')}({text})"


def in_alphabet(text: str, alphabet: str) -> str:
    """The text in blackboard, script or Fraktur letters.

    Longer words stay plain so that they can be searched for, and so does the O of O(n).
    """
    if len(text) > 2 or text == "O":
        return text
    return "".join(_letter_in(char, alphabet) for char in text)


def _letter_in(char: str, alphabet: str) -> str:
    name = unicodedata.name(char, "").replace("LATIN ", "").replace("LETTER ", "")
    # The commonest were encoded early, under other names.
    for prefix in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
        try:
            return unicodedata.lookup(f"{prefix} {name}")
        except KeyError:
            continue
    return char


def script(sign: str, text: str) -> str:
    """A superscript (`^`) or subscript (`_`): in small glyphs where all exist, or else after its sign."""
    text = unstyled(text).strip()
    glyphs, packed = _SCRIPT_GLYPHS[sign], text.replace(" ", "")
    if all(char in glyphs for char in packed) and not _WORD.search(packed):
        return "".join(glyphs[char] for char in packed)
    return sign + (text if _ONE_TERM.fullmatch(text) and (sign == "_" or len(text) != 2) else f"({text})")
