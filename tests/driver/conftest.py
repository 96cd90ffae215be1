import pytest
from harness import require_flang

SUM = """\
program total
  implicit none
  integer :: i, a(100), s
  a = [(i, i = 1, 100)]
  s = 0
  !$acc parallel loop reduction(+: s)
  do i = 1, 100
    s = s + a(i)
  end do
  print '(i0)', s
end program
"""


@pytest.fixture
def folder(tmp_path):
    """Holds `sum.f90`, an OpenACC program that prints 5050."""
    require_flang()
    (tmp_path / "sum.f90").write_text(SUM)
    return tmp_path
