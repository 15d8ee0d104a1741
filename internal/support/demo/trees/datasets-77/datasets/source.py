"""Where a data set's files come from."""

import abc
import pathlib
import urllib.parse


class Source(abc.ABC):
    scheme = None
    _by_scheme = {}

    def __init_subclass__(cls):
        Source._by_scheme[cls.scheme] = cls

    @staticmethod
    def at(url):
        parts = urllib.parse.urlsplit(url, scheme="file")
        if parts.scheme not in Source._by_scheme:
            known = ", ".join(sorted(Source._by_scheme))
            raise ValueError(f"no source reads {parts.scheme}; there are {known}")
        return Source._by_scheme[parts.scheme](parts.netloc + parts.path)

    @abc.abstractmethod
    def names(self):
        """The files, in the order in which they are read."""

    @abc.abstractmethod
    def open(self, name):
        """A binary stream."""


class Folder(Source):
    scheme = "file"

    def __init__(self, path):
        self.root = pathlib.Path(path)

    def names(self):
        return sorted(str(path.relative_to(self.root)) for path in self.root.rglob("*") if path.is_file())

    def open(self, name):
        return (self.root / name).open("rb")
