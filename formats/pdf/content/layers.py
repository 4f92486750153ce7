"""Optional content: which layers are switched off when the file opens."""

from typing import Any

import pikepdf


class Layers:
    def __init__(self, document: pikepdf.Pdf) -> None:
        properties: Any = document.Root.get("/OCProperties", {})
        default = properties.get("/D", {})
        self._off = _numbers(default.get("/OFF"))
        if default.get("/BaseState") == "/OFF":
            self._off |= _numbers(properties.get("/OCGs")) - _numbers(default.get("/ON"))

    def hides(self, layer: Any) -> bool:
        if not isinstance(layer, pikepdf.Dictionary):
            return False
        if layer.get("/Type") != "/OCMD":
            return layer.objgen in self._off
        off = [number in self._off for number in _numbers(layer.get("/OCGs"))]
        policies = {"/AllOn": any(off), "/AnyOff": not any(off), "/AllOff": not all(off)}
        return bool(off) and policies.get(str(layer.get("/P")), all(off))


def _numbers(layers: Any) -> set[tuple[int, int]]:
    listed = layers if isinstance(layers, pikepdf.Array) else [layers]
    return {layer.objgen for layer in listed if isinstance(layer, pikepdf.Dictionary)}
