"""Writing YAML that reads well in a diff, and reads back the same."""

import yaml


def written(value: object) -> str:
    # libyaml takes a quarter of the time, and differs only in how it escapes.
    is_plain = (spelt := repr(value)).isascii() and "\\" not in spelt
    return yaml.dump(
        value,
        Dumper=_PlainDumper if is_plain else _Dumper,
        sort_keys=False,
        allow_unicode=True,
        width=100_000,
    )


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = "|" if "\n" in data else None
        # PyYAML would write some of Unicode's line breaks bare, and then read them as spaces.
        if not data.replace("\n", "").isprintable():
            style = '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


class _PlainDumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):  # type: ignore[misc]
    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)
