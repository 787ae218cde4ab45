"""Stubs that were made from the release's .proto files agree with today's files."""

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc

from tests.compatibility.holding import DATA


def declarations(path, scratch):
    """One tuple for each message, field, enum value and rpc."""
    flags = [f"-I{path.parent}", f"--descriptor_set_out={scratch}"]
    assert protoc.main(["protoc", *flags, path.name]) == 0
    (file,) = FileDescriptorSet.FromString(scratch.read_bytes()).file
    assert not file.dependency

    def within(scope, messages, enums):
        for enum in enums:
            yield from ((scope, enum.name, value.name, value.number) for value in enum.value)
        for message in messages:
            yield (name := f"{scope}.{message.name}",)
            for one in message.field:
                oneof = one.HasField("oneof_index") and message.oneof_decl[one.oneof_index].name
                yield name, one.name, one.number, one.label, one.type, one.type_name, oneof
            yield from within(name, message.nested_type, message.enum_type)

    rpcs = [
        (file.package, service.name, rpc.name, rpc.input_type, rpc.output_type, *streams)
        for service in file.service
        for rpc in service.method
        for streams in [(rpc.client_streaming, rpc.server_streaming)]
    ]
    return {(file.syntax,), *rpcs, *within(file.package, file.message_type, file.enum_type)}


@pytest.mark.parametrize("name", ["referee.proto", "jungo.proto", "kongkang.proto"])
def test_nothing_is_gone_or_changed(arena, tmp_path, name):
    arena("protocol", "now")
    released = declarations(DATA / "proto" / name, tmp_path / "scratch")
    assert released - declarations(tmp_path / "now" / name, tmp_path / "scratch") == set()
    assert (tmp_path / "now" / "protocol.md").is_file()
