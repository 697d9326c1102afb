"""Runs the cases inside GIMP 3, as non-destructive filters. gimp3.sh starts it."""

import math
import tempfile
from dataclasses import replace
from pathlib import Path

import gi
import gimp_cases as cases
from tap import report

gi.require_version("Gegl", "0.4")
gi.require_version("Gimp", "3.0")
from gi.repository import Gegl, Gimp, Gio

RELEASED_FILE = Path(__file__).with_name("filters-0.1.0.xcf")
PRECISIONS = {"u16": Gimp.Precision.U16_NON_LINEAR, "float": Gimp.Precision.FLOAT_NON_LINEAR}


def load(path):
    return Gimp.file_load(Gimp.RunMode.NONINTERACTIVE, Gio.File.new_for_path(str(path)))


def save(image, path):
    Gimp.file_save(Gimp.RunMode.NONINTERACTIVE, image, Gio.File.new_for_path(str(path)), None)


def picture(drawable, case):
    model = "Y" if case.on_mask else "Y'" if case.model == "grey" else "R'G'B'"
    rectangle = Gegl.Rectangle.new(0, 0, cases.WIDTH, cases.HEIGHT)
    data = drawable.get_buffer().get(
        rectangle, 1, f"{model} {case.component}", Gegl.AbyssPolicy.NONE
    )
    return cases.decode(data, case.component)


def set_up(case, noise):
    image = noise.duplicate()
    (layer,) = image.get_layers()
    if case.model != "rgb":
        image.convert_grayscale()
    if case.model == "indexed":
        image.convert_indexed(
            Gimp.ConvertDitherType.NONE, Gimp.ConvertPaletteType.GENERATE, 16, False, False, ""
        )
    if case.component in PRECISIONS:
        image.convert_precision(PRECISIONS[case.component])
    layer.set_offsets(*case.offset)
    if case.selection:
        (x, y, width, height), (left, top) = case.selection, case.offset
        image.select_rectangle(Gimp.ChannelOps.REPLACE, x + left, y + top, width, height)
    if case.on_mask:
        layer.add_mask(layer.create_mask(Gimp.AddMaskType.COPY))
        return layer.get_mask()
    return layer


def new_filter(drawable, each):
    effect = Gimp.DrawableFilter.new(drawable, f"ocl:{each.operation}", each.operation)
    for name, value in each.settings.items():
        effect.get_config().set_property(name, value)
    if each.has_aux:
        negative = drawable.copy()
        drawable.get_image().insert_layer(negative, None, 0)
        negative.invert(False)
        effect.set_aux_input("aux", negative)
    effect.update()
    return effect


def check_merged(case, drawable):
    before = picture(drawable, case)
    drawable.merge_filters()
    return cases.compare(case, before, picture(drawable, case))


def check_case(case, noise, path):
    drawable = set_up(case, noise)
    if case.on_mask or case.filters[0].has_aux:  # GIMP can only merge these.
        before = picture(drawable, case)
        drawable.merge_filter(new_filter(drawable, *case.filters))
        return cases.compare(case, before, picture(drawable, case))

    for each in case.filters:
        drawable.append_filter(new_filter(drawable, each))
    if case.selection:  # Once reopened, any filter in GIMP 3.0 reads past the selection's bounds.
        return check_merged(case, drawable)

    save(drawable.get_image(), path)
    return check_merged(case, *load(path).get_layers())


def rgba(layer):
    whole = Gegl.Rectangle.new(0, 0, layer.get_width(), layer.get_height())
    return layer.get_buffer().get(whole, 1, "R'G'B'A u8", Gegl.AbyssPolicy.NONE)


def check_growth(each, noise):
    layer = set_up(cases.Case("growth"), noise)
    layer.add_alpha()
    layer.merge_filter(new_filter(layer, each))
    box = [*layer.get_offsets()[1:], layer.get_width(), layer.get_height()]
    return cases.compare_grown(each, box, rgba(layer))


def lettering_margins(image):
    """How far the outline, and then the glow too, show beyond the white letters in one row."""
    visible = Gimp.Layer.new_from_visible(image, image, "visible")
    data = rgba(visible)
    visible.delete()
    row = data[len(data) // 2 :][: 4 * image.get_width()]
    pixels = [tuple(row[i : i + 4]) for i in range(0, len(row), 4)]
    letters = [x for x, pixel in enumerate(pixels) if pixel[1] > 188]
    outline = [x for x, pixel in enumerate(pixels) if pixel[0] < 188 and pixel[3] > 128]
    glow = [x for x, pixel in enumerate(pixels) if pixel[0] == 255 and 8 < pixel[3] < 128]
    return [(letters[0] - part[0], part[-1] - letters[-1]) for part in (outline, glow) if part]


def check_lettering(path):
    """A text layer gets a wide outline and a glow, is saved and reopened, and gets a new text."""
    image = Gimp.Image.new(500, 100, Gimp.ImageBaseType.RGB)
    text = Gimp.TextLayer.new(image, "H", Gimp.context_get_font(), 80, Gimp.Unit.pixel())
    image.insert_layer(text, None, 0)
    text.set_color(Gegl.Color.new("white"))
    text.set_offsets(150, 0)
    glow = {"radius": 0.0, "softness": 10.0, "color": Gegl.Color.new("red")}
    for settings in {"radius": 100.0}, glow:
        text.append_filter(new_filter(text, cases.Filter("gpu-outline", settings, None)))
    save(image, path)

    image = load(path)
    (text,) = image.get_layers()
    text.set_text("HH")
    margins = lettering_margins(image)
    expected = [(100, 100), (118, 118)]  # A glow is at 8 / 255 after 1.85 sigma.
    is_near = len(margins) == 2 and all(math.dist(*pair) < 2 for pair in zip(margins, expected))
    return None if is_near else f"the margins are {margins}"


def check_settings(case, layer):
    effects = layer.get_filters()[::-1]
    if [effect.get_name() for effect in effects] != [each.operation for each in case.filters]:
        return "it has other filters"
    for effect, each in zip(effects, case.filters):
        found = {name: effect.get_config().get_property(name) for name in each.settings}
        if found != each.settings:
            return f"{each.operation} has {found}, not {each.settings}"
    return None


def check_kernel_file(noise, folder):
    """GIMP 3.0 would lose this setting and the next if it were declared as a path, as in 3.2."""
    kernel, path = Path(folder, "schräger Kern 100%.txt"), Path(folder, "case.xcf")
    settings = dict(cases.CONVOLUTION.settings)
    kernel.write_text(settings.pop("kernel"))
    settings["kernel-file"] = str(kernel)
    case = cases.Case("kernel file", [replace(cases.CONVOLUTION, settings=settings)])
    return check_case(case, noise, path) or check_settings(case, *load(path).get_layers())


def check_released_file():
    """It has a layer for each filter that the first release could keep, named as its case."""
    by_name = {case.name: case for case in cases.CASES}
    layers = load(RELEASED_FILE).get_layers()
    problems = {"released file opens": None if len(layers) == 12 else "layers are missing"}
    for layer in layers:
        name = layer.get_name()
        problems[f"released file, settings of {name}"] = check_settings(by_name[name], layer)
        problems[f"released file, {name}"] = check_merged(by_name[name], layer)
    return problems


def check_keys(names):
    for name in names:
        path = Gegl.Operation.get_key(f"ocl:{name}", "gimp:menu-path")
        if not path.startswith("<Image>/Filters/GPU/"):
            return f"{name} is not in the menu"
    return None


def check_translation():
    label = Gegl.Operation.get_key("ocl:gpu-filter2d", "gimp:menu-label")
    return None if label == "Faltung..." else f"the label is {label}"


def main():
    Gegl.init(None)
    names = [name[4:] for name in Gegl.list_operations() if name.startswith("ocl:gpu-")]
    problems = {
        "every operation has a case": cases.compare_operations(names),
        "every operation has a menu entry": check_keys(names),
        "the menu is translated": check_translation(),
    }
    with tempfile.TemporaryDirectory() as folder:
        cases.write_noise(Path(folder, "noise.ppm"))
        noise = load(Path(folder, "noise.ppm"))
        for case in cases.CASES:
            problems[case.name] = check_case(case, noise, Path(folder, "case.xcf"))
        for each in cases.GROWING:
            problems[f"{each.operation} grows the layer"] = check_growth(each, noise)
        problems["outline and glow on text"] = check_lettering(Path(folder, "case.xcf"))
        problems["kernel file"] = check_kernel_file(noise, folder)
    problems |= check_released_file()
    for image in Gimp.get_images():
        image.delete()
    return report(problems)
