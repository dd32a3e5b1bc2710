"""Asking for a manager, once the lab has any. The tasks themselves refuse anyone else."""

from PySide6.QtWidgets import QLineEdit, QWidget

from nirapp.gui.dialogs import FormDialog
from nirapp.gui.widgets import form, text_field
from nirapp.messages import tr
from nirapp.tasks.actor import Actor
from nirapp.tasks.people import has_managers, require_manager
from nirapp.tasks.workspace import Workspace


def pin_field() -> QLineEdit:
    field = text_field()
    field.setEchoMode(QLineEdit.EchoMode.Password)
    return field


def as_manager(parent: QWidget, workspace: Workspace) -> Actor:
    """Return who is to act. After Cancel that is the operator, who will be refused."""
    register = workspace.lab.register
    if not has_managers(register):
        return workspace.who
    name, pin, signed_in = text_field(), pin_field(), [workspace.who]

    def check() -> None:
        who = Actor(name.text().strip(), pin.text())
        require_manager(register, who)
        signed_in.append(who)

    fields = form((tr("Manager"), name), (tr("PIN"), pin))
    FormDialog(parent.window(), tr("This needs a manager"), check, fields).exec()
    return signed_in[-1]
