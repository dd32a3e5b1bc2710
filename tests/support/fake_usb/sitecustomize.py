"""On PYTHONPATH, gives the driver's process a fake pyusb backend and forbids it any socket."""

import array
import errno
import os
import random
import socket
import struct
from pathlib import Path
from types import SimpleNamespace

import usb.backend
import usb.backend.libusb1
import usb.core

PIXELS = int(os.environ["FAKE_USB_PIXELS"])
MODE = Path(os.environ["FAKE_USB_MODE"])
SLOTS = {0: b"NQFAKE01", 1: b"900.0", 2: str(1600 / PIXELS).encode(), 3: b"0", 4: b"0"}


class Descriptor(SimpleNamespace):
    def __getattr__(self, name):
        return 0


class Backend(usb.backend.IBackend):
    reply, milliseconds = b"", 0

    def enumerate_devices(self):
        return [] if MODE.read_text() == "absent" else ["device"]

    def get_device_descriptor(self, device):
        product = {256: 0x1028, 512: 0x1026}[PIXELS]
        return Descriptor(
            idVendor=0x2457, idProduct=product, bNumConfigurations=1, bus=1, address=2
        )

    def get_configuration_descriptor(self, device, configuration):
        return Descriptor(bNumInterfaces=1, bConfigurationValue=1)

    def get_interface_descriptor(self, device, interface, alternate, configuration):
        if interface or alternate:
            raise IndexError
        return Descriptor(bNumEndpoints=3)

    def get_endpoint_descriptor(self, device, endpoint, interface, alternate, configuration):
        return Descriptor(bEndpointAddress=(0x01, 0x81, 0x82)[endpoint], bmAttributes=2)

    def get_configuration(self, handle):
        return 1

    def open_device(self, device):
        if MODE.read_text() == "no driver":
            raise NotImplementedError("Operation not supported or unimplemented on this platform")
        if MODE.read_text() == "forbidden":
            raise usb.core.USBError("Access denied", errno=errno.EACCES)
        return "handle"

    def claim_interface(self, handle, interface):
        if MODE.read_text() == "held":
            raise usb.core.USBError("Resource busy", errno=errno.EBUSY)

    def nothing(self, *arguments):
        return False

    close_device = reset_device = set_configuration = nothing
    release_interface = is_kernel_driver_active = nothing

    def bulk_write(self, handle, endpoint, interface, data, timeout):
        if MODE.read_text() == "unplug":
            raise usb.core.USBError("No such device", errno=19)
        if data[0] == 0x02:
            Backend.milliseconds = struct.unpack_from("<I", data, 1)[0]
        elif data[0] == 0x05:
            Backend.reply = bytes(data[:2]) + SLOTS.get(data[1], b"").ljust(15, b"\0")
        elif data[0] == 0x72:
            Backend.reply = struct.pack("<h", -150)
        elif data[0] == 0x09:
            counts = [
                1500 + 1000 * self.milliseconds + random.randint(-9, 9) for _ in range(PIXELS)
            ]
            scan = struct.pack(f"<{PIXELS}HB", *(count ^ 0x8000 for count in counts), 0x69)
            Backend.reply = scan[:200] if MODE.read_text() == "short" else scan
        return len(data)

    def bulk_read(self, handle, endpoint, interface, buffer, timeout):
        buffer[: len(self.reply)] = array.array("B", self.reply)
        return len(self.reply)


def refuse_socket(*arguments, **options):
    MODE.with_name("socket-attempted").touch()
    raise PermissionError("this test allows no socket")


usb.backend.libusb1.get_backend = lambda *arguments, **options: Backend()
socket.socket.__init__ = refuse_socket
