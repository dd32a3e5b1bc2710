from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from chemometrics.plots import Plot
from nirapp.gui.tables import TableView
from nirapp.reports.glossary import explain


def test_only_whole_terms_are_explained():
    lines = explain("RMSECV of snv+spa, in space").splitlines()
    assert [line.partition(":")[0] for line in lines] == ["RMSECV", "SNV", "SPA"]


def test_hovering_over_a_plot_explains_its_axis(open_window):
    view = open_window().bench.live.view
    view.plot = Plot("", "", "Absorbance", ())
    target, place = view.canvas.viewport(), QPoint(50, 50)
    QApplication.sendEvent(
        target, QHelpEvent(QEvent.Type.ToolTip, place, target.mapToGlobal(place))
    )
    assert "log(1 / reflectance)" in QToolTip.text()


def test_a_cells_tooltip_keeps_markup_as_text(qtbot):
    qtbot.addWidget(table := TableView())
    table.show_list(["RPD"], [["<b>7"]])
    role = Qt.ItemDataRole.ToolTipRole
    assert "&lt;b&gt;7" in table.rows.index(0, 0).data(role)
    assert "spread" in table.rows.headerData(0, Qt.Orientation.Horizontal, role)
