"""Runs the cases in GIMP 2.10, through the plug-in in $HOME. The locale must be German."""

import json
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import gimp_cases as cases
from tap import report

PRECISIONS = {"u16": "PRECISION-U16-GAMMA", "float": "PRECISION-FLOAT-GAMMA"}
BATCH, REPEAT = "RUN-NONINTERACTIVE", "RUN-WITH-LAST-VALS"

PRELUDE = """
(define out (open-output-file {results}))
(define (note key value) (display key out) (display "\\t" out) (display value out) (newline out))
(define (pixels drawable)
  (do ((width (car (gimp-drawable-width drawable)))
       (i (- (apply * (cddr (box drawable))) 1) (- i 1))
       (all '() (append (vector->list (cadr (gimp-drawable-get-pixel drawable
                          (modulo i width) (quotient i width)))) all)))
      ((< i 0) all)))
(define (box drawable)
  (append (gimp-drawable-offsets drawable) (gimp-drawable-width drawable)
          (gimp-drawable-height drawable)))
(define (load-noise)
  (set! image (car (gimp-file-load RUN-NONINTERACTIVE {noise} "")))
  (set! target (car (gimp-image-get-active-layer image))))
(define (negative)
  (let ((layer (car (gimp-layer-copy target FALSE))))
    (gimp-image-insert-layer image layer 0 0)
    (gimp-drawable-invert layer FALSE)
    layer))
(define image 0)
(define target 0)
(note "procedures" (cadr (gimp-procedural-db-query "^plug-in-gpu-" "" "" "" "" "" "")))
(note "menu" (cadr (gimp-plugins-query "^Faltung")))
"""

BAD_SETTINGS = {
    "ksize=4": "ungerade",
    "ksize=three": "ksize kann nicht „three“ sein",
    "sigma=501": "sigma kann nicht „501“ sein",
    "border=mirror": "border kann nicht „mirror“ sein",
    "size=3": "„size=3“ ist keine Einstellung",
}


def call(each):
    words = [
        f"{name}={shlex.quote(value) if isinstance(value, str) else json.dumps(value)}"
        for name, value in each.settings.items()
    ]
    aux = "(negative)" if each.has_aux else ""
    return f"(plug-in-{each.operation} {BATCH} image target {json.dumps(' '.join(words))} {aux})"


def set_up(case):
    yield "(load-noise)"
    if case.model != "rgb":
        yield "(gimp-image-convert-grayscale image)"
    if case.model == "indexed":
        yield '(gimp-image-convert-indexed image CONVERT-DITHER-NONE 0 16 FALSE FALSE "")'
    if case.component in PRECISIONS:
        yield f"(gimp-image-convert-precision image {PRECISIONS[case.component]})"
    left, top = case.offset
    yield f"(gimp-layer-set-offsets target {left} {top})"
    if case.selection:
        x, y, width, height = case.selection
        yield f"(gimp-image-select-rectangle image 2 {x + left} {y + top} {width} {height})"
    if case.on_mask:
        yield "(gimp-layer-add-mask target (car (gimp-layer-create-mask target ADD-MASK-COPY)))"
        yield "(set! target (car (gimp-layer-get-mask target)))"


def script(case, calls):
    yield from set_up(case)
    yield f'(note "{case.name} before" (pixels target))'
    yield from calls
    yield f'(note "{case.name} after" (pixels target))'
    if case.model == "indexed":
        yield f'(note "{case.name} palette" (vector->list (cadr (gimp-image-get-colormap image))))'


def picture(notes, case, moment):
    data = bytes(map(int, notes[f"{case.name} {moment}"]))
    if case.model == "indexed":
        data = bytes(int(notes[f"{case.name} palette"][3 * index]) for index in data)
    return cases.decode(data, case.component)


def run_gimp(folder, commands):
    """Returns the notes that the commands made, and GIMP's messages."""
    noise, results = folder / "noise.ppm", folder / "results"
    cases.write_noise(noise)
    prelude = PRELUDE.format(
        results=json.dumps(str(results)),
        noise=json.dumps(str(noise)),
    )
    program = "\n".join([prelude, *commands, "(close-output-port out)"])
    gimp = subprocess.run(
        ["gimp-console-2.10", "-i", "-d", "-f", "-b", program, "-b", "(gimp-quit 0)"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=500,
        check=True,
    )
    sys.stderr.write(gimp.stderr)
    lines = (line.split("\t") for line in results.read_text().splitlines())
    return {key: value.strip("()").split() for key, value in lines}, gimp.stderr


def main():
    repeat = cases.Case("repeat", [cases.CONVOLUTION])
    refused = cases.Case("refused")
    bad_calls = [
        f'(catch #f (plug-in-gpu-laplacian {BATCH} image target "{text}"))' for text in BAD_SETTINGS
    ]
    commands = [line for case in cases.CASES for line in script(case, map(call, case.filters))]
    commands += script(repeat, [f'(plug-in-gpu-filter2d {REPEAT} image target "")'])
    commands += script(refused, bad_calls)
    for each in cases.GROWING:
        commands += script(cases.Case(f"{each.operation} grows"), [call(each)])
        commands.append(f'(note "{each.operation} box" (box target))')
    with tempfile.TemporaryDirectory() as folder:
        notes, messages = run_gimp(Path(folder), commands)

    names = [name.removeprefix("plug-in-") for name in notes["procedures"]]
    problems = {"every operation has a procedure": cases.compare_operations(names)}
    for case in [*cases.CASES, repeat]:
        before, after = picture(notes, case, "before"), picture(notes, case, "after")
        problems[case.name] = cases.compare(case, before, after)
    for each in cases.GROWING:
        box, data = notes[f"{each.operation} box"], notes[f"{each.operation} grows after"]
        problems[f"{each.operation} grows the layer"] = cases.compare_grown(
            each, [*map(int, box)], [*map(int, data)]
        )
    for text, message in BAD_SETTINGS.items():
        problems[f"{text} is refused"] = message not in messages and f"no message says {message}"
    problems["a refusal changes nothing"] = notes["refused before"] != notes["refused after"]
    menu = " ".join(notes["menu"])
    problems["the menu is translated"] = (
        "<Image>/Filters/GPU/Eigene Filter/Faltung..." not in menu and f"it has {menu}"
    )
    problems["nothing warns"] = re.search(r"gegl-gpu.*(WARN|CRITICAL).*", messages)
    return report(problems)


if __name__ == "__main__":
    sys.exit(main())
