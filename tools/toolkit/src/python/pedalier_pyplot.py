"""Stands in for `matplotlib.pyplot`: records what is plotted, and ignores how it is styled."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Callable

# The rest of pyplot. Any other name is the student's slip, and fails as it would for real.
_IGNORED = """
acorr angle_spectrum annotate arrow autoscale autumn axhline axhspan axis axline axvline axvspan bar_label
barbs bone box broken_barh clabel clim cm cohere colorbar colormaps connect contour contourf cool copper
csd cycler delaxes disconnect draw ecdf eventplot figimage figtext fill fill_between fill_betweenx findobj
flag gci get get_backend get_cmap get_current_fig_manager get_fignums getp ginput gray grid hexbin hist2d
hlines hot hsv imread imsave imshow inferno ioff ion isinteractive jet locator_params magma margins matshow
minorticks_off minorticks_on pause pcolor pcolormesh pink plasma polar prism psd quiver rc rc_context
rcParams rcdefaults rgrids set_cmap setp specgram spring spy stackplot stairs streamplot style subplot_tool
subplots_adjust summer switch_backend table text thetagrids tick_params ticklabel_format tight_layout
tricontour tricontourf tripcolor triplot violinplot viridis vlines waitforbuttonpress winter xcorr xkcd
xlim xscale ylim yscale
"""


class _Anything:
    """A result or a setting that is not recorded. Whatever is done with it works."""

    def __getattr__(self, name: str) -> "Any":
        if name.startswith("__"):
            raise AttributeError(name)
        return _Anything()

    def __iter__(self) -> "Iterator[Any]":
        return iter((self, self))

    def __float__(self) -> float:
        return 0.0

    def __index__(self) -> int:
        return 0

    def __len__(self) -> int:
        return 2

    def _same(self, *_: object, **__: object) -> "Any":
        return self

    def _nothing(self, *_: object) -> None:
        pass

    __call__ = __getitem__ = __enter__ = __neg__ = __round__ = __abs__ = _same
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _same
    __lt__ = __le__ = __gt__ = __ge__ = __floordiv__ = __mod__ = __pow__ = _same
    __setitem__ = __exit__ = _nothing

    def __format__(self, _: str) -> str:
        return ""


class _Bars(list):  # type: ignore[type-arg]
    """What `bar` gives: the bars, and methods that style them."""

    def __getattr__(self, name: str) -> "Any":
        return getattr(_Anything(), name)


class _Axis(_Anything):
    def __init__(self, set_label: object, set_ticks: object, set_names: object) -> None:
        self.set_label_text, self.set_ticks, self.set_ticklabels = set_label, set_ticks, set_names


class _Title(_Anything):
    def __init__(self, axes: "_Axes") -> None:
        self.set_text = axes.set_title

    def __call__(self, *_: object, **__: object) -> "Any":
        raise TypeError("'Text' object is not callable")


def _values(data: "Any") -> "list[Any]":
    if isinstance(data, _Anything):
        return []
    data = data.tolist() if hasattr(data, "tolist") else data
    if isinstance(data, str) or not hasattr(data, "__iter__"):
        return [data]
    if hasattr(data, "__next__"):
        raise RuntimeError("matplotlib does not support generators as input")
    return [_value(item) for item in data]


def _value(item: "Any") -> "Any":
    item = item.tolist() if not isinstance(item, _Anything) and hasattr(item, "tolist") else item
    return item if item is None or isinstance(item, (int, float, str, list, tuple)) else str(item)


def _is_table(values: "list[Any]") -> bool:
    return bool(values) and isinstance(values[0], (list, tuple))


def _is_dotted(style: str, options: "dict[str, Any]") -> bool:
    """Whether `plot` draws no line. A style such as "ro" is a marker and perhaps a colour."""
    line = options.get("linestyle", options.get("ls"))
    if line is not None:
        return str(line).strip().lower() in ("", "none")
    marker = style.strip("bgrcmykw")
    return len(style) <= 2 and len(marker) == 1 and marker in ".,ov^<>12348spP*hH+xXDd|_"


class _Axes(_Anything):
    def __init__(self, figure: "_Figure") -> None:
        self.figure = figure
        self.title = _Title(self)
        self.xaxis = _Axis(self.set_xlabel, self.set_xticks, self.set_xticklabels)
        self.yaxis = _Axis(self.set_ylabel, self.set_yticks, self.set_yticklabels)
        self.wipe()
        _all_axes.append(self)

    def wipe(self) -> None:
        self.record: dict[str, Any] = {"series": [], "legend": False, "shown": False}
        self.record.update(title="", x_label="", y_label="")
        self.ticks: list[Any] = []
        self.names: list[Any] = []
        self.is_sideways = self.has_twin = False

    def get_figure(self, *_: object, **__: object) -> "_Figure":
        return self.figure

    def __getattr__(self, name: str) -> "Any":
        if name in ("xlabel", "ylabel", "show", "savefig", "xticks", "yticks", "xlim", "ylim"):
            raise AttributeError(f"'Axes' object has no attribute '{name}'")
        return super().__getattr__(name)

    def _add(self, kind: str, x: "Any", y: "Any", options: "dict[str, Any]") -> "list[Any]":
        named = options.get("data") or {}
        x, y = (named[key] if isinstance(key, str) and key in named else key for key in (x, y))
        y = _values(y)
        x = list(range(len(y))) if x is None else _values(x)
        if kind == "bar" and 1 in (len(x), len(y)):
            x, y = x * (len(y) if len(x) == 1 else 1), y * (len(x) if len(y) == 1 else 1)
        if len(x) != len(y):
            raise ValueError(f"x and y must have the same length, but have lengths {len(x)} and {len(y)}")
        for column in zip(*y) if _is_table(y) else [y]:
            self.record["series"].append((kind, x, list(column), str(options.get("label") or "")))
        return [_Anything() for _ in y]

    def plot(self, *arguments: "Any", **options: "Any") -> "list[Any]":
        rest, lines = list(arguments), []
        while rest:
            count = 2 if len(rest) > 1 and (options.get("data") or not isinstance(rest[1], str)) else 1
            (x, y), rest = [None, *rest[:count]][-2:], rest[count:]
            style = rest.pop(0) if rest and isinstance(rest[0], str) else ""
            self._add("scatter" if _is_dotted(style, options) else "line", x, y, options)
            lines.append(_Anything())
        return lines

    step = semilogx = semilogy = loglog = stem = plot

    def errorbar(self, x: "Any", y: "Any", *_: object, fmt: str = "-", **options: "Any") -> "Any":
        return self.plot(x, y, fmt, **options)

    def scatter(self, x: "Any", y: "Any", *_: object, **options: "Any") -> "Any":
        self._add("scatter", x, y, options)
        return _Anything()

    def bar(self, x: "Any", height: "Any", *_: object, **options: "Any") -> "list[Any]":
        if "tick_label" in options:
            self.set_xticks(x, options["tick_label"])
        return _Bars(self._add("bar", x, height, options))

    def barh(self, y: "Any", width: "Any", *_: object, **options: "Any") -> "list[Any]":
        self.is_sideways = True
        return self.bar(y, width, **options)

    def _spread(self, kind: str, data: "Any", options: "dict[str, Any]") -> None:
        values = _values(data)
        for group in values if _is_table(values) else [values]:
            self._add(kind, None, group, options)

    def hist(self, x: "Any", *_: object, **options: "Any") -> "Any":
        self._spread("histogram", x, options)
        return _Anything(), _Anything(), _Anything()

    def boxplot(self, x: "Any", *_: object, **options: "Any") -> "Any":
        self._spread("box", x, options)
        return _Anything()

    def pie(
        self, x: "Any", explode: object = None, labels: "Any" = None, *_: object, **options: "Any"
    ) -> "Any":
        parts = self._add("pie", labels, x, options)
        return (parts,) * (3 if options.get("autopct") else 2)

    def set_xticks(self, ticks: "Any" = None, labels: "Any" = None, **_: object) -> "Any":
        self.ticks = self.ticks if ticks is None else _values(ticks)
        return _Anything() if labels is None else self.set_xticklabels(labels)

    def set_xticklabels(self, labels: "Any", **_: object) -> "Any":
        self.names = self.names if isinstance(labels, _Anything) else _values(labels)
        return _Anything()

    def set_yticks(self, *ticks: "Any", **options: "Any") -> "Any":
        return self.set_xticks(*ticks, **options) if self.is_sideways else _Anything()

    def set_yticklabels(self, labels: "Any", **_: object) -> "Any":
        return self.set_yticks(None, labels)

    def recorded(self) -> "dict[str, Any]":
        """The record, with its figure's labels, and with names for places that have named ticks."""
        record = {key: value or self.figure.shared.get(key, value) for key, value in self.record.items()}
        names = dict(zip(self.ticks, self.names))
        record["series"] = [
            (kind, x, y, label, [names.get(one, one) for one in x] if names else x)
            for kind, x, y, label in record["series"]
        ]
        return record

    def set_title(self, label: object, *_: object, **__: object) -> "Any":
        return self.set(title=label)

    def set_xlabel(self, xlabel: object, *_: object, **__: object) -> "Any":
        return self.set(xlabel=xlabel)

    def set_ylabel(self, ylabel: object, *_: object, **__: object) -> "Any":
        return self.set(ylabel=ylabel)

    def set(self, **options: object) -> "Any":
        for option, key in (("title", "title"), ("xlabel", "x_label"), ("ylabel", "y_label")):
            if option in options:
                earlier = self.record[key] if self.has_twin else ""
                self.record[key] = f"{earlier} {options[option]}".lstrip()
        self.set_xticks(options.get("xticks"), options.get("xticklabels"))
        self.set_yticks(options.get("yticks"), options.get("yticklabels"))
        return _Anything()

    def legend(self, *_: object, **__: object) -> "Any":
        self.record["legend"] = True
        return _Anything()

    def twinx(self) -> "_Axes":
        """A twin is the same plot, which then has the labels of both."""
        self.has_twin = True
        return self

    twiny = twinx


class _Grid(list):  # type: ignore[type-arg]
    """What `subplots` gives in place of an array."""

    def __getitem__(self, index: "Any") -> "Any":
        return self[index[0]][index[1]] if isinstance(index, tuple) else super().__getitem__(index)

    def flatten(self) -> "list[Any]":
        return [axes for row in self for axes in (row if isinstance(row, list) else [row])]

    ravel = flatten
    flat = property(flatten)


class _Figure(_Anything):
    current: "_Axes | None"

    def __init__(self) -> None:
        self.places: dict[object, _Axes] = {}
        self.current = None
        self.shared: dict[str, Any] = {}

    def gca(self) -> _Axes:
        return self.current or self.add_subplot()

    def add_subplot(self, *place: object, **options: object) -> _Axes:
        key = "".join(map(str, place)) or "111"
        self.current = self.places[key] = self.places.get(key) or _Axes(self)
        self.current.set(**options)
        return self.current

    add_axes = add_subplot

    def get_axes(self) -> "list[_Axes]":
        return list(self.places.values())

    axes = property(get_axes)

    def subplots(self, nrows: int = 1, ncols: int = 1, squeeze: bool = True, **_: object) -> "Any":
        cells = [self.add_subplot(nrows, ncols, index + 1) for index in range(nrows * ncols)]
        if squeeze and 1 in (nrows, ncols):
            return cells[0] if nrows == ncols else _Grid(cells)
        return _Grid(_Grid(cells[row * ncols : (row + 1) * ncols]) for row in range(nrows))

    def suptitle(self, t: object, **_: object) -> None:
        self.shared["title"] = str(t)

    def supxlabel(self, t: object, **_: object) -> None:
        self.shared["x_label"] = str(t)

    def supylabel(self, t: object, **_: object) -> None:
        self.shared["y_label"] = str(t)

    def legend(self, *_: object, **__: object) -> None:
        self.shared["legend"] = True

    def show(self, *_: object, **__: object) -> None:
        for axes in self.places.values():
            axes.record["shown"] = bool(axes.record["series"])

    savefig = show


_all_axes: "list[_Axes]" = []
# The open figures, the current one last.
_open: "dict[object, _Figure]" = {}


def _recorded() -> "list[dict[str, Any]]":
    return [axes.recorded() for axes in _all_axes]


def _forget() -> None:
    """Wipes each plot that has data. Axes that were only set up keep their labels."""
    for axes in _all_axes:
        if axes.record["series"]:
            axes.wipe()
            axes.figure.shared.clear()


def figure(num: object = None, *_: object, **__: object) -> _Figure:
    num = next((key for key, one in _open.items() if one is num), num)
    key = num or max((key for key in _open if isinstance(key, int)), default=0) + 1
    _open[key] = _open.pop(key) if key in _open else _Figure()
    return _open[key]


def gcf() -> _Figure:
    return next(reversed(_open.values()), None) or figure()


def gca() -> _Axes:
    return gcf().gca()


def sca(ax: _Axes) -> None:
    figure(ax.figure).current = ax


def subplots(*shape: int, **options: "Any") -> "tuple[_Figure, Any]":
    made = figure()
    return made, made.subplots(*shape, **options)  # type: ignore[arg-type]


def show(*_: object, block: object = True, **__: object) -> None:
    for one in _open.values():
        one.show()
    if block is not False:
        _open.clear()


def close(fig: object = None) -> None:
    for key, one in list(_open.items()):
        if fig in ("all", key, one) or (fig is None and one is gcf()):
            del _open[key]


def clf() -> None:
    close()


def _on(owner: "Callable[[], object]", method: str) -> "Callable[..., object]":
    return lambda *arguments, **options: getattr(owner(), method)(*arguments, **options)


def __getattr__(name: str) -> "Any":
    # Classes such as `plt.Circle` are styling too.
    if name in _IGNORED.split() or name[:1].isupper() and name.lower() not in globals():
        return _Anything()
    raise AttributeError(f"module 'matplotlib.pyplot' has no attribute '{name}'", **_about(name))


def _about(name: str) -> "dict[str, Any]":
    return {"name": name, "obj": sys.modules[__name__]} if sys.version_info >= (3, 10) else {}


class _RestOfMatplotlib:
    """Lets `matplotlib.ticker` and the like be imported."""

    def find_spec(self, name: str, *_: object) -> "Any":
        is_ours = name.startswith("matplotlib.")
        return type(sys.__spec__)(name, self, is_package=True) if is_ours else None  # type: ignore[arg-type]

    def create_module(self, _: object) -> None:
        pass

    def exec_module(self, module: object) -> None:
        vars(module)["__getattr__"] = _Anything().__getattr__


def _of_matplotlib(name: str) -> "Any":
    if name in ("plot", "scatter", "bar", "hist", "pie", "show", "title", "xlabel", "ylabel", "subplots"):
        raise AttributeError(f"module 'matplotlib' has no attribute '{name}'")
    return getattr(_Anything(), name)


_DRAWING = "plot step stem semilogx semilogy loglog errorbar scatter bar barh hist boxplot pie"
for _name in _DRAWING.split():
    globals()[_name] = _on(gca, _name)
title, xlabel, ylabel = (_on(gca, f"set_{name}") for name in ("title", "xlabel", "ylabel"))
xticks, yticks = (_on(gca, f"set_{axis}ticks") for axis in "xy")
legend, twinx, twiny = (_on(gca, name) for name in ("legend", "twinx", "twiny"))
savefig, suptitle, figlegend = (_on(gcf, name) for name in ("savefig", "suptitle", "legend"))
subplot = subplot2grid = axes = _on(gcf, "add_subplot")
cla = clf
__all__ = [name for name in [*globals(), *_IGNORED.split()] if name[0].islower() and name != "sys"]
sys.meta_path.insert(0, _RestOfMatplotlib())
vars(sys.modules["matplotlib"])["__getattr__"] = _of_matplotlib
