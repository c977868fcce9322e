fn main() -> std::process::ExitCode {
    rebank_py::TOOL.main()
}
