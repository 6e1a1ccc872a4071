"""Abbreviations and slang that are common in text messages."""

_SERBIAN = """
ae aj ajd ajde al bgd bre brt bzv bzvz cao cek cimni dal desi dog dop dr eo fala faks fb
hvl inc ionk isk itd izv izvn jbg jbt jel kk kolko mng moz msm mzd najvrv nmg nmvz
nnc nnz np npm npr nrv nst nzm nzn odg odma pls por poz pozz pozdr prv pvo rodj sek stv
tel tj tnx ustv vamo vcs vcrs vrv vs vt zab znc zv zvrc
"""
_ENGLISH = """
2day 2moro 2nite abt af afaik aight asap atm b4 bc bday bf brb btw coz cu cuz cya dat den dis dm
dun dunno fyi gd gf gg gn gonna gotta gr8 gtg haha hbu hehe hmu idc idk ikr ily im imo irl jk jus
k kinda l8r lmao lmk lol luv msg nah ngl nite np nvm nw ofc ok okie omg omw pic pls plz ppl prob r
rly rn rofl smh sry tbh tho thru thx tmr ttyl txt ty u ur wanna wat wk wtf xx y ya yea yep yup
"""

SERBIAN, ENGLISH = tuple(_SERBIAN.split()), tuple(_ENGLISH.split())
