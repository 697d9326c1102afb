"""What both GIMPs are asked to do, and the pixels that must come of it.

A picture is a dict from (x, y) to a list of stored numbers, scaled so that white is 1. The
references are naive, and clamp at the edges of the picture that they are given.
"""

import math
import operator
import random
import statistics
import struct
from dataclasses import dataclass, field

WIDTH, HEIGHT = 20, 14
STRUCT_CODES = {"u8": ("B", 255), "u16": ("H", 65535), "float": ("f", 1)}


def write_noise(path):
    path.write_bytes(
        b"P6 %d %d 255\n" % (WIDTH, HEIGHT) + random.Random(1).randbytes(WIDTH * HEIGHT * 3)
    )


def decode(data, component):
    code, unit = STRUCT_CODES[component]
    numbers = [number / unit for (number,) in struct.iter_unpack(code, data)]
    channels = len(numbers) // (WIDTH * HEIGHT)
    return {
        (i % WIDTH, i // WIDTH): numbers[i * channels : (i + 1) * channels]
        for i in range(WIDTH * HEIGHT)
    }


def windowed(offsets, reduce):
    def apply(picture):
        (left, top), (right, bottom) = min(picture), max(picture)

        def window(x, y):
            return [
                picture[min(max(x + dx, left), right), min(max(y + dy, top), bottom)]
                for dx, dy in offsets
            ]

        return {at: [reduce(values) for values in zip(*window(*at))] for at in picture}

    return apply


def square(radius):
    span = range(-radius, radius + 1)
    return [(dx, dy) for dy in span for dx in span]


def weighted(weights, finish=lambda total: total):
    radius = math.isqrt(len(weights)) // 2
    return windowed(square(radius), lambda v: finish(sum(w * n for w, n in zip(weights, v))))


def gaussian(sigma):
    weights = [math.exp(-(x * x + y * y) / (2 * sigma**2)) for x, y in square(4 * sigma)]
    return weighted([weight / sum(weights) for weight in weights])


def blur(weigh):
    """A shape within two pixels of the centre."""
    weights = [weigh(x, y) for x, y in square(2)]
    return in_linear_light(weighted([weight / sum(weights) for weight in weights]))


def in_linear_light(reference):
    def each(curve, picture):
        return {at: [curve(value) for value in pixel] for at, pixel in picture.items()}

    def to_linear(v):
        return v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4

    def to_srgb(v):
        return v * 12.92 if v <= 0.0031308 else 1.055 * v ** (1 / 2.4) - 0.055

    return lambda picture: each(to_srgb, reference(each(to_linear, picture)))


def combined(formula, *pictures):
    return {at: [*map(formula, *(each[at] for each in pictures))] for at in pictures[0]}


def unsharp(sigma, amount):
    def apply(picture):
        return combined(lambda v, blur: v + amount * (v - blur), picture, gaussian(sigma)(picture))

    return apply


def guided(picture, guide, radius, tolerance):
    """Each channel has one of the guide's."""
    box = windowed(square(radius), statistics.fmean)
    mean, guide_mean = box(picture), box(guide)

    def covariance(other):
        products = box(combined(operator.mul, guide, other))
        return combined(lambda both, a, b: both - a * b, products, guide_mean, box(other))

    a = combined(lambda c, v: c / (v + tolerance**2), covariance(picture), covariance(guide))
    b = combined(lambda p, slope, j: p - slope * j, mean, a, guide_mean)
    return combined(lambda slope, j, offset: slope * j + offset, box(a), guide, box(b))


def mean_colour(picture):
    """All that the strongest denoising leaves of noise that repeats."""
    mean = tuple(statistics.fmean(values) for values in zip(*picture.values()))
    return dict.fromkeys(picture, mean)


def dehaze(picture):
    """At radius 1 and the usual strength, with white haze."""
    least = {at: [min(pixel)] * 3 for at, pixel in picture.items()}
    guide = {at: [statistics.fmean(pixel)] * 3 for at, pixel in picture.items()}
    depth = guided(windowed(square(1), max)(windowed(square(1), min)(least)), guide, 4, 0.05)
    return combined(lambda v, d: (v - 1) / (1 - 0.8 * min(max(d, 0), 1)) + 1, picture, depth)


def bilateral(picture):
    """At sigma 0.5 and a tolerance of 0.25."""

    def mean(x, y):
        cross = [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
        pixels = [picture.get(at, picture[x, y]) for at in cross]
        gaps = [
            statistics.fmean(map(abs, map(operator.sub, pixel, pixels[0]))) for pixel in pixels
        ]
        weights = [math.exp(-2 * (i > 0) - 8 * gap**2) for i, gap in enumerate(gaps)]
        return [sum(map(operator.mul, weights, values)) / sum(weights) for values in zip(*pixels, strict=True)]

    return {at: mean(*at) for at in picture}


def deconvolve(picture):
    """Two iterations with the Gaussian of sigma 1."""
    estimate = picture
    for _ in range(2):
        ratio = combined(operator.truediv, picture, gaussian(1)(estimate))
        estimate = combined(operator.mul, estimate, gaussian(1)(ratio))
    return estimate


def despeckle(picture):
    median = windowed(square(1), statistics.median)(picture)
    return combined(lambda v, m: m if abs(v - m) > 0.25 else v, picture, median)


def kuwahara(picture):
    """At radius 1."""

    def calmest(v):
        squares = [[v[i], v[i + 1], v[i + 3], v[i + 4]] for i in (4, 3, 1, 0)]
        return statistics.fmean(min(squares, key=statistics.pvariance))

    return windowed(square(1), calmest)(picture)


@dataclass
class Filter:
    operation: str
    settings: dict
    reference: object
    has_aux: bool = False  # The second input is the picture's negative.
    model: str = "rgb"
    accuracy: float = 2e-5


DISC = [(x, y) for x, y in square(2) if x * x + y * y <= 4]
MINIMUM = Filter("gpu-min", {"radius": 2.0, "shape": "disc"}, windowed(DISC, min))
BLUR = Filter("gpu-gaussian", {"sigma": 1.0}, in_linear_light(gaussian(1)))
LAPLACIAN = Filter(
    "gpu-laplacian",
    {"scale": 0.25, "delta": 0.5},
    weighted([0, 1, 0, 1, -4, 1, 0, 1, 0], lambda total: total / 4 + 0.5),
)
CONVOLUTION = Filter(
    "gpu-filter2d",
    {"kernel": "1 2 0\n0 4 0\n0 0 3", "flip": True, "normalize": True},
    in_linear_light(weighted([0.3, 0, 0, 0, 0.4, 0, 0, 0.2, 0.1])),
)
FILTERS = [
    MINIMUM,
    BLUR,
    LAPLACIAN,
    Filter("gpu-max", {"radius": 1.0, "radius-y": 0.0}, windowed([(-1, 0), (0, 0), (1, 0)], max)),
    Filter(
        "gpu-morphology",
        {"mode": "gradient", "shape": "custom", "footprint": "1 1", "anchor-x": 0},
        windowed([(0, 0), (1, 0)], lambda values: max(values) - min(values)),
    ),
    Filter(
        "gpu-median",
        {"radius": 1.0, "percentile": 25.0},
        windowed(square(1), lambda values: sorted(values)[2]),
    ),
    Filter("gpu-boxblur", {"radius": 2, "light": "stored"}, weighted([1 / 25] * 25)),
    Filter("gpu-motionblur", {"length": 3.0, "angle": 90.0}, blur(lambda x, y: x == 0 and y * y < 2)),
    Filter("gpu-lensblur", {"radius": 1.5}, blur(lambda x, y: min(max(2 - math.hypot(x, y), 0), 1))),
    CONVOLUTION,
    Filter(
        "gpu-sobel",
        {"direction": "x", "scale": 0.25, "absolute": True},
        weighted([-1, 0, 1, -2, 0, 2, -1, 0, 1], lambda total: abs(total) / 4),
    ),
    Filter("gpu-unsharp", {"sigma": 1.0, "amount": 0.5}, unsharp(1, 0.5), accuracy=1e-4),
    Filter(
        "gpu-guided",
        {"radius": 2, "tolerance": 0.25},
        lambda picture: guided(picture, picture, 2, 0.25),
        accuracy=1e-4,
    ),
    Filter(
        "gpu-guided2",
        {"radius": 1, "tolerance": 0.25},
        lambda picture: guided(picture, combined(lambda v: 1 - v, picture), 1, 0.25),
        has_aux=True,
        model="grey",
        accuracy=1e-4,
    ),
    Filter(
        "gpu-dehaze", {"radius": 1, "auto-color": False, "light": "stored"}, dehaze, accuracy=1e-3
    ),
    Filter("gpu-bilateral", {"sigma": 0.5, "tolerance": 0.25}, bilateral, accuracy=1e-4),
    Filter("gpu-deconvolve", {"iterations": 2}, in_linear_light(deconvolve), accuracy=1e-3),
    Filter("gpu-despeckle", {"threshold": 0.25}, despeckle, accuracy=1e-4),
    Filter("gpu-denoise", {"noise": 0.5, "border": "wrap"}, mean_colour, accuracy=0.01),
    Filter("gpu-user-kuwahara", {"radius": 1}, kuwahara),
    Filter(
        "gpu-kernel",
        {"file": "despeckle.cl"},
        windowed(square(1), lambda v: sorted([min(v[:4] + v[5:]), v[4], max(v[:4] + v[5:])])[1]),
    ),
    Filter(
        "gpu-kernel2",
        {"file": "difference.cl", "type": "u8"},
        windowed(square(0), lambda values: abs(2 * values[0] - 1)),
        has_aux=True,
    ),
]


def outline_alpha(x, y):
    distance = math.hypot(max(-x, 0, x + 1 - WIDTH), max(-y, 0, y + 1 - HEIGHT))
    return min(3 - distance, 1)


def box_alpha(x, y):
    return sum(0 <= x + dx < WIDTH and 0 <= y + dy < HEIGHT for dx, dy in square(2)) / 25


# Each grows a layer by two pixels on every side. Its reference is the alpha of an opaque one.
GROWING = [
    Filter("gpu-outline", {"radius": 2.0}, outline_alpha),
    Filter("gpu-boxblur", {"radius": 2, "extend": True}, box_alpha),
]


@dataclass
class Case:
    name: str
    filters: list = field(default_factory=lambda: [MINIMUM])
    model: str = "rgb"
    component: str = "u8"
    offset: tuple = (0, 0)
    selection: tuple = ()  # x, y, width and height, on the layer.
    on_mask: bool = False


CASES = [Case(each.operation, [each], each.model) for each in FILTERS] + [
    Case("grey", [BLUR], model="grey"),
    Case("indexed", model="indexed"),  # With a palette of greys, which a minimum stays within.
    Case("16-bit", [BLUR], component="u16"),
    Case("float", [LAPLACIAN], component="float"),
    Case("layer offset", offset=(5, -3)),
    Case("selection", selection=(4, 3, 9, 7)),
    Case("selection on an offset layer", offset=(-2, 3), selection=(4, 3, 9, 7)),
    Case("mask", on_mask=True),
    Case("blur second in a stack", [MINIMUM, BLUR]),
    Case("Laplacian second in a stack", [MINIMUM, LAPLACIAN]),
]


def expect(case, before):
    x, y, width, height = case.selection or (0, 0, WIDTH, HEIGHT)
    part = {(i, j): before[i, j] for i in range(x, x + width) for j in range(y, y + height)}
    for each in case.filters:
        part = each.reference(part)
    if case.component != "float":
        part = {at: [min(max(value, 0), 1) for value in pixel] for at, pixel in part.items()}
    return before | part


def compare(case, before, after):
    """Returns what is wrong, or None."""
    if after == before:
        return "nothing changed"
    rounding = 0 if case.component == "float" else 0.5 / STRUCT_CODES[case.component][1]
    limit = rounding + max(each.accuracy for each in case.filters)
    for at, pixel in expect(case, before).items():
        if not all(abs(a - b) <= limit for a, b in zip(pixel, after[at], strict=True)):
            return f"at {at}: {after[at]}, not {pixel}"
    return None


def compare_grown(each, box, data):
    """`box` is the layer's offsets and size, and `data` its RGBA bytes."""
    if box != [-2, -2, WIDTH + 4, HEIGHT + 4]:
        return f"the layer is {box}"
    places = [(x, y) for y in range(-2, HEIGHT + 2) for x in range(-2, WIDTH + 2)]
    for at, alpha in zip(places, data[3::4], strict=True):
        if abs(alpha - 255 * each.reference(*at)) > 0.51:
            return f"at {at}: alpha is {alpha}"
    return None


def compare_operations(names):
    tested = {each.operation for each in FILTERS + GROWING}
    return None if set(names) == tested else f"GIMP and the cases differ in {set(names) ^ tested}"
