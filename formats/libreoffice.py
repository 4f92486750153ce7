"""Running LibreOffice on one file: in a profile of its own, without macros or links, under a time limit."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from formats.confinement import confined
from formats.errors import DocumentRefused
from formats.limits import Limits

INSTALL = "sudo apt-get install libreoffice-writer libreoffice-impress libreoffice-calc"
MISSING = f"This file needs LibreOffice, which is not installed. Ask an administrator to run: {INSTALL}"
SCRIPTING = "/org.openoffice.Office.Common/Security/Scripting"
PROVIDERS = "/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys/Office/ProviderData"
NETWORK_PROVIDERS = ("3", "4", "4a", "6", "12", "12a", "12b", "43", "999")  # HTTP, WebDAV, FTP, CMIS, GIO
OBJECT_IMPORTS = ("MathTypeToMath", "WinWordToWriter", "ExcelToCalc", "PowerPointToImpress")
SETTINGS = {
    # Even a blocked link is probed, so no provider may answer to a network address.
    **{(f"{PROVIDERS}/Provider{number}", "URLTemplate"): f"off{number}" for number in NETWORK_PROVIDERS},
    (SCRIPTING, "BlockUntrustedRefererLinks"): "true",  # or it fetches linked pictures, local ones too
    (SCRIPTING, "DisableActiveContent"): "true",
    (SCRIPTING, "DisableMacrosExecution"): "true",
    (SCRIPTING, "MacroSecurityLevel"): "3",
    ("/org.openoffice.Office.Writer/Content/Update", "Link"): "2",  # never
    ("/org.openoffice.Office.Calc/Content/Update", "Link"): "1",  # never
    # Embedded objects are carried over as they are.
    **{("/org.openoffice.Office.Common/Filter/Microsoft/Import", name): "false" for name in OBJECT_IMPORTS},
    ("/org.openoffice.Office.Common/Misc", "UseLocking"): "false",
    ("/org.openoffice.Setup/Office", "ooSetupInstCompleted"): "true",  # or the profile is overwritten
}
# An SVG picture can draw in any file, even when it poses as a PNG. Only the newer formats have a use for one.
NO_SVG = {("/org.openoffice.TypeDetection.GraphicFilter/Filters/svg_Import", "Flags"): "<it>EXPORT</it>"}
OLD_FILTERS = ("MS Word 97", "MS PowerPoint 97", "MS Excel 97", "Rich Text Format")
# With its own folder and its scratch folder, all that it may read.
SYSTEM_FOLDERS = (
    "/bin /dev /etc /lib /lib64 /nix/store /proc /sys /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share "
    "/usr/local/share/fonts /var/cache/fontconfig /var/lib/libreoffice /var/spool/libreoffice"
)
# The command line takes no password, so a macro of our own gives it. The document's macros stay off.
MACRO = """
Function Setting(key, value)
    Dim made As New com.sun.star.beans.PropertyValue
    made.Name = key
    made.Value = value
    Setting = made
End Function

Sub Convert
    On Error GoTo Finish
    reading = Array(Setting("Hidden", True), Setting("MacroExecutionMode", 0), Setting("UpdateDocMode", 0), _
        Setting("FilterName", Environ("READ_FILTER")), Setting("Password", Environ("READ_PASSWORD")))
    writing = Array(Setting("FilterName", Environ("WRITE_FILTER")))
    If Environ("WRITE_PASSWORD") <> "" Then
        writing = Array(writing(0), Setting("Password", Environ("WRITE_PASSWORD")))
    End If
    document = StarDesktop.loadComponentFromURL(Environ("READ_URL"), "_blank", 0, reading)
    document.storeToURL(Environ("WRITE_URL"), writing)
Finish:
    StarDesktop.terminate()
End Sub
"""
_LIBRARY = 'xmlns:library="http://openoffice.org/2000/library"'
MACRO_FILES = {
    "script.xlc": f"<library:libraries {_LIBRARY}>"
    '<library:library library:name="Standard"/></library:libraries>',
    "Standard/script.xlb": f'<library:library {_LIBRARY} library:name="Standard">'
    '<library:element library:name="Verso"/></library:library>',
    "Standard/Verso.xba": '<script:module xmlns:script="http://openoffice.org/2000/script" '
    f'script:name="Verso" script:language="StarBasic">{escape(MACRO)}</script:module>',
}


@dataclass(frozen=True)
class File:
    path: Path
    filter: str  # Named, or LibreOffice would open a damaged file as plain text.
    password: str = field(default="", repr=False)


def convert(source: File, result: File, limits: Limits) -> bool:
    """Return whether it worked. The exit status does not say."""
    if not (program := shutil.which("soffice") or shutil.which("libreoffice")):
        raise DocumentRefused(MISSING)
    with TemporaryDirectory(prefix="verso-") as scratch:
        folder = Path(scratch)
        # Under a name of ours, and away from any files that it links to.
        copy, made = folder / "document", folder / "result" / "document.out"
        shutil.copyfile(source.path, copy)
        environment = {name: os.environ[name] for name in os.environ if name == "PATH" or "FONT" in name}
        environment |= {"HOME": scratch, "TMPDIR": scratch, "LC_ALL": "C.UTF-8"}
        needs_macro = bool(source.password or result.password)
        _write_profile(folder / "profile" / "user", needs_macro, with_svg=source.filter not in OLD_FILTERS)
        if needs_macro:
            arguments = ["macro:///Standard.Verso.Convert"]
            for step, file, path in (("READ", source, copy), ("WRITE", result, made)):
                values = {"URL": path.as_uri(), "FILTER": file.filter, "PASSWORD": file.password}
                environment |= {f"{step}_{name}": value for name, value in values.items()}
        else:
            arguments = [f"--infilter={source.filter}", "--convert-to", f"out:{result.filter}"]
            arguments += ["--outdir", str(made.parent), str(copy)]
        made.parent.mkdir()
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [program, profile, "--headless", "--norestore", *arguments]
        _run(command, environment, [folder, *_installation(program)], limits.conversion_seconds)
        if not made.exists() or not made.stat().st_size:
            return False
        shutil.move(made, result.path)
        return True


def _installation(program: str) -> list[Path]:
    home = Path(program).resolve().parent
    fonts = (
        Path(place) for name in os.environ if "FONT" in name for place in os.environ[name].split(":") if place
    )
    return [home.parent if home.name == "program" else home, *map(Path, SYSTEM_FOLDERS.split()), *fonts]


def _write_profile(user: Path, with_macro: bool, with_svg: bool) -> None:
    settings = SETTINGS | ({} if with_svg else NO_SVG)
    if with_macro:
        settings[SCRIPTING, "DisableMacrosExecution"] = "false"
    items = "".join(
        f'<item oor:path="{path}"><prop oor:name="{name}" oor:op="fuse"><value>{value}</value></prop></item>'
        for (path, name), value in settings.items()
    )
    files = {
        "registrymodifications.xcu": f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'
    }
    if with_macro:
        files |= {f"basic/{name}": content for name, content in MACRO_FILES.items()}
    for name, content in files.items():
        (user / name).parent.mkdir(parents=True, exist_ok=True)
        (user / name).write_text(content, encoding="utf-8")


def _run(command: list[str], environment: dict[str, str], readable: list[Path], seconds: int) -> None:
    quiet = subprocess.DEVNULL
    if watchdog := shutil.which("timeout"):  # for when this process is killed while it waits
        command = [watchdog, "-s", "KILL", str(seconds + 5), *command]
    start = partial(
        subprocess.Popen,
        command,
        env=environment,
        stdin=quiet,
        stdout=quiet,
        stderr=quiet,
        start_new_session=True,
    )
    with confined(start, [*readable, Path(command[0])]) as process:
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise DocumentRefused(
                f"LibreOffice took more than {seconds:,} seconds to convert the file. Save it as DOCX, "
                "PPTX or XLSX, or ask an administrator to raise VERSO_MAX_CONVERSION_SECONDS."
            ) from None
        finally:  # The launcher starts the real program as its child.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
