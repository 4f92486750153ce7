"""Models like to turn any currency into dollars or euros, and keep the amount."""

from typing import NamedTuple

import regex

from engine.text.styled import Edit, StyledText


class Currency(NamedTuple):
    sign: str
    code: str
    sure: regex.Pattern[str]  # It can mean nothing else.
    possible: regex.Pattern[str]


def _currency(sign: str, code: str, sure: str, doubtful: str) -> Currency:
    return Currency(sign, code, regex.compile(sure), regex.compile(f"(?i){sure}|{doubtful}"))


AFTER_AMOUNT = r"(?<=[\d万萬亿億千百多余]\s?)"
CURRENCIES = (
    _currency(
        "$",
        "USD",
        r"(?:US)?\$|\bUSD\b|\b(?:US[ -])?[Dd]ollars?\b|美元",
        "dólar|dolar|доллар|долар|ドル|달러|美金|[港澳加新]元",
    ),
    _currency("€", "EUR", r"€|\bEUR\b|\b[Ee]uros?\b|[欧歐]元", "евро|євро|ユーロ|유로"),
    _currency("£", "GBP", r"£|\bGBP\b|英[镑鎊]", "pound|pfund|livre|libr|lir|sterl|фунт|ポンド|파운드"),
    _currency("¥", "CNY", rf"{AFTER_AMOUNT}元|\b(?:CNY|RMB|[Yy]uan)\b|人民[币幣]", "[¥￥]|юан|위안"),
)


def restore_currency(styled: StyledText, source: str) -> StyledText:
    """If the source has one currency, and the translation has only another."""
    if not any(map(str.isdigit, source)):
        return styled
    written = [currency for currency in CURRENCIES if currency.sure.search(styled.text)]
    if len(written) != 1 or written[0].code == "CNY":  # 元 also ends the Chinese names of other currencies.
        return styled
    meant = [currency for currency in CURRENCIES if currency.possible.search(source)]
    if len(meant) != 1 or not meant[0].sure.search(source) or meant[0].possible.search(styled.text):
        return styled
    return styled.edited(
        Edit(
            *mark.span(),
            StyledText.plain(
                meant[0].code if mark[0][-1].isalpha() else meant[0].sign, styled.style_at(mark.start())
            ),
        )
        for mark in written[0].sure.finditer(styled.text)
    )
