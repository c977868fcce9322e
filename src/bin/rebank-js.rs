fn main() -> std::process::ExitCode {
    rebank_js::TOOL.main()
}
