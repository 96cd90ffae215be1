"""A program in the names that flang used before LLVM 22 compiles and runs."""

from harness import DEVICES, ROOT, build_text, execute, require_flang, xcuf


def test_program_runs(tmp_path):
    require_flang()
    text = xcuf(tmp_path, "--emit=fir", ROOT / "tests/programs/first/cuf_dot.cuf").stdout
    early = text.replace('"cuf.kernel"', '"fir.cuda_kernel"').replace("#cuf.cuda<", "#fir.cuda<")
    lines = [
        line.replace("data_attr =", "cuda_attr =") if '"fir.declare"' in line else line
        for line in early.splitlines()
    ]
    assert "fir.cuda_kernel" in early
    assert any("cuda_attr = #fir.cuda<device>" in line for line in lines)
    program = build_text(tmp_path, "early.fir", "\n".join(lines))
    for device in DEVICES:
        assert execute(program, device).stdout.split()[-1] == "PASS"
