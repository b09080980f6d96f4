"""Stands in for `turtle`: records what is drawn, and opens no window."""

import math

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from typing_extensions import Self

# What draws nothing that is recorded. Any other name fails, as it would for real.
_IGNORED_BY_TURTLE = """
begin_poly clearstamp clearstamps end_poly get_poly get_shapepoly hideturtle ht isvisible onclick ondrag
onrelease resizemode settiltangle setundobuffer shape shapesize shapetransform shearfactor showturtle
st stamp tilt tiltangle turtlesize undobufferentries
"""
_IGNORED_BY_SCREEN = """
addshape bgcolor bgpic bye delay done exitonclick getshapes listen mainloop onclick onkey
onkeypress onkeyrelease onscreenclick ontimer register_shape setup setworldcoordinates title
tracer update
"""
_ALIASES = {
    "forward": "fd",
    "backward": "back bk",
    "left": "lt",
    "right": "rt",
    "goto": "setpos setposition",
    "setheading": "seth",
    "position": "pos",
    "pendown": "pd down",
    "penup": "pu up",
    "pensize": "width",
    "getturtle": "getpen",
}
# So that a colour is the same by name and by number.
_COLOUR_NAMES = {
    "#000000": "black",
    "#ffffff": "white",
    "#ff0000": "red",
    "#00ff00": "green",
    "#008000": "green",
    "#0000ff": "blue",
    "#ffff00": "yellow",
    "#00ffff": "cyan",
    "#ff00ff": "magenta",
    "#ffa500": "orange",
    "grey": "gray",
}
# The angle between the corners of the polygon that stands for a circle, in degrees.
_ARC_STEP = 3

_turtles: "list[Turtle]" = []


def _recorded() -> "list[tuple[object, ...]]":
    return [mark for turtle in _turtles for mark in turtle._marks]


def _forget() -> None:
    """Wipes the drawing, and sends each turtle that drew back home with the pen that it has."""
    for turtle in _turtles:
        if turtle._marks:
            turtle.home()
            turtle.clear()


def _ignore(*_: object, **__: object) -> None:
    pass


class Terminator(Exception):
    pass


class TurtleGraphicsError(Exception):
    pass


class Vec2D(tuple):  # type: ignore[type-arg]
    def __new__(cls, x: float, y: float) -> "Self":
        return tuple.__new__(cls, (x, y))

    def __add__(self, other: "Any") -> "Vec2D":
        return Vec2D(self[0] + other[0], self[1] + other[1])

    def __sub__(self, other: "Any") -> "Vec2D":
        return Vec2D(self[0] - other[0], self[1] - other[1])

    def __mul__(self, other: "Any") -> "Any":
        if isinstance(other, Vec2D):
            return self[0] * other[0] + self[1] * other[1]
        return Vec2D(self[0] * other, self[1] * other)

    __rmul__ = __mul__

    def __neg__(self) -> "Vec2D":
        return Vec2D(-self[0], -self[1])

    def rotate(self, angle: float) -> "Vec2D":
        sin, cos = math.sin(math.radians(angle)), math.cos(math.radians(angle))
        return Vec2D(self[0] * cos - self[1] * sin, self[0] * sin + self[1] * cos)

    def __abs__(self) -> float:
        return math.hypot(*self)

    def __repr__(self) -> str:
        return f"({self[0]:.2f},{self[1]:.2f})"


class _Canvas:
    """Accepts any call on the window."""

    def __getattr__(self, _: str) -> "Any":
        return lambda *_, **__: self


class TurtleScreen:
    _mode = "standard"
    _scale: float = 1.0

    def mode(self, mode: "str | None" = None) -> str:
        if mode:
            self._mode = mode.lower()
            self.resetscreen()
        return self._mode

    def colormode(self, cmode: "float | None" = None) -> float:
        self._scale = cmode or self._scale
        return self._scale

    def resetscreen(self) -> None:
        for turtle in _turtles:
            turtle.reset()

    clearscreen = clear = reset = resetscreen

    def turtles(self) -> "list[Turtle]":
        return list(_turtles)

    def window_width(self) -> int:
        return 800

    window_height = window_width

    def screensize(self, *_: object, **__: object) -> "tuple[int, int]":
        return 400, 300

    def getcanvas(self) -> "_Canvas":
        return _Canvas()

    def textinput(self, title: str, prompt: str) -> str:
        return input(prompt)

    def numinput(self, title: str, prompt: str, *_: object, **__: object) -> float:
        return float(input(prompt))


_screen = TurtleScreen()


def Screen() -> TurtleScreen:
    return _screen


def _colour(given: "tuple[Any, ...]") -> str:
    colour = given[0] if len(given) == 1 else given
    if not isinstance(colour, str):
        if len(colour) != 3 or not all(0 <= part <= _screen._scale for part in colour):
            raise TurtleGraphicsError(f"bad color sequence: {colour}")
        colour = "#" + "".join(f"{round(255 * part / _screen._scale):02x}" for part in colour)
    name: str = colour.lower().replace(" ", "")
    return _COLOUR_NAMES.get(name, name)


def _point(x: "Any", y: "Any") -> Vec2D:
    return x.position() if isinstance(x, Turtle) else Vec2D(*x) if y is None else Vec2D(x, y)


class Turtle:
    screen = _screen

    def __init__(self, *_: object, **__: object) -> None:
        self.__unit = 1.0
        self.reset()
        _turtles.append(self)

    def reset(self) -> None:
        self.__at, self.__angle = Vec2D(0.0, 0.0), 90.0 if _screen._mode == "logo" else 0.0
        self.__down, self.__width, self.__pen, self.__fill = True, 1.0, "black", "black"
        self.__filling = False
        self.speed(3)
        self.clear()

    def clear(self) -> None:
        self._marks: list[tuple[object, ...]] = []
        self.__history: list[tuple[int, Vec2D, float]] = []

    def _remember(self) -> None:
        self.__history.append((len(self._marks), self.__at, self.__angle))

    def undo(self) -> None:
        if self.__history:
            count, self.__at, self.__angle = self.__history.pop()
            del self._marks[count:]

    def _move(self, to: Vec2D) -> None:
        if self.__down and to != self.__at:
            self._marks.append(("line", self.__pen, *map(float, (*self.__at, *to, self.__width))))
        self.__at = to

    def _ahead(self, distance: float) -> Vec2D:
        angle = math.radians(self.__angle)
        return self.__at + Vec2D(math.cos(angle) * distance, math.sin(angle) * distance)

    def goto(self, x: "Any", y: "Any" = None) -> None:
        self._remember()
        self._move(Vec2D(0.0, 0.0) + _point(x, y))

    def teleport(self, x: "Any" = None, y: "Any" = None, **_: object) -> None:
        self.__at = Vec2D(self.__at[0] if x is None else x, self.__at[1] if y is None else y)

    def forward(self, distance: float) -> None:
        self.goto(self._ahead(distance))

    def backward(self, distance: float) -> None:
        self.goto(self._ahead(-distance))

    def setx(self, x: float) -> None:
        self.goto(x, self.__at[1])

    def sety(self, y: float) -> None:
        self.goto(self.__at[0], y)

    def home(self) -> None:
        self.goto(0, 0)
        self.setheading(0)

    def left(self, angle: float) -> None:
        self._remember()
        self.__angle += angle * self.__unit

    def right(self, angle: float) -> None:
        self.left(-angle)

    def _as_heading(self, angle: float) -> float:
        return round(90 - angle if _screen._mode == "logo" else angle, 10) % 360 / self.__unit

    def setheading(self, to_angle: float) -> None:
        self._remember()
        self.__angle = 90 - to_angle * self.__unit if _screen._mode == "logo" else to_angle * self.__unit

    def heading(self) -> float:
        return self._as_heading(self.__angle)

    def towards(self, x: "Any", y: "Any" = None) -> float:
        across, up = _point(x, y) - self.__at
        return self._as_heading(math.degrees(math.atan2(up, across)))

    def distance(self, x: "Any", y: "Any" = None) -> float:
        return abs(_point(x, y) - self.__at)

    def degrees(self, fullcircle: float = 360.0) -> None:
        self.__unit = 360 / fullcircle

    def radians(self) -> None:
        self.degrees(math.tau)

    def circle(self, radius: float, extent: "float | None" = None, steps: "int | None" = None) -> None:
        self._remember()
        arc = 360 if extent is None else extent * self.__unit
        steps = steps or max(1, math.ceil(abs(arc) / _ARC_STEP))
        chord = 2 * abs(radius) * math.sin(math.radians(arc / steps / 2))
        half_turn = math.copysign(1, radius) * arc / steps / 2
        for _ in range(steps):
            self.__angle += half_turn
            self._move(self._ahead(chord))
            self.__angle += half_turn

    def dot(self, size: "Any" = None, *color: "Any") -> None:
        if isinstance(size, (str, tuple)):
            size, color = None, (size,)
        size = size or max(self.__width + 4, 2 * self.__width)
        self._marks.append(("dot", _colour(color) if color else self.__pen, *map(float, (*self.__at, size))))

    def write(self, arg: object, *_: object, **__: object) -> None:
        self._marks.append(("text", str(arg)))

    def begin_fill(self) -> None:
        self.__filling = True

    def end_fill(self) -> None:
        if self.__filling:
            self._marks.append(("fill", self.__fill))
        self.__filling = False

    def filling(self) -> bool:
        return self.__filling

    def position(self) -> Vec2D:
        return self.__at

    def xcor(self) -> float:
        return float(self.__at[0])

    def ycor(self) -> float:
        return float(self.__at[1])

    def speed(self, speed: "Any" = None) -> "Any":
        self.__speed: Any = self.__speed if speed is None else speed
        return self.__speed

    def pendown(self) -> None:
        self.__down = True

    def penup(self) -> None:
        self.__down = False

    def isdown(self) -> bool:
        return self.__down

    def pensize(self, width: "float | None" = None) -> float:
        self.__width = width or self.__width
        return self.__width

    def pencolor(self, *colour: "Any") -> str:
        self.__pen = _colour(colour) if colour else self.__pen
        return self.__pen

    def fillcolor(self, *colour: "Any") -> str:
        self.__fill = _colour(colour) if colour else self.__fill
        return self.__fill

    def color(self, *colours: "Any") -> "tuple[str, str]":
        pen, fill = (colours[:1], colours[1:]) if len(colours) == 2 else (colours, colours)
        return self.pencolor(*pen), self.fillcolor(*fill)

    def pen(self, pen: "dict[str, Any] | None" = None, **changes: "Any") -> "dict[str, Any]":
        state = {
            "pendown": self.__down,
            "pencolor": self.__pen,
            "fillcolor": self.__fill,
            "pensize": self.__width,
        }
        new: dict[str, Any] = {**state, **(pen or {}), **changes}
        self.__down, self.__width = new["pendown"], new["pensize"]
        self.color(new["pencolor"], new["fillcolor"])
        return state

    def clone(self) -> "Turtle":
        twin = Turtle()
        vars(twin).update(vars(self))
        twin.clear()
        return twin

    def getturtle(self) -> "Turtle":
        return self

    def getscreen(self) -> TurtleScreen:
        return _screen


Pen = RawPen = RawTurtle = Turtle

for _name, _others in _ALIASES.items():
    for _other in _others.split():
        setattr(Turtle, _other, getattr(Turtle, _name))
for _owner, _ignored in ((_screen, _IGNORED_BY_SCREEN), (Turtle(), _IGNORED_BY_TURTLE)):
    for _name in _ignored.split():
        setattr(type(_owner), _name, _ignore)
    globals().update({name: getattr(_owner, name) for name in dir(_owner) if name[0] != "_"})
del globals()["screen"]
__all__ = [name for name in globals() if name[0] != "_" and name not in ("math", "TYPE_CHECKING")]
