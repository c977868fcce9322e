<?php

// Every PHP script under the command is preceded by this. It has PHPUnit keep a TeamCity log, and answers from that:
// a JUnit log would take the place of the user's own. It leaves no name behind.

declare(strict_types=1);

(static function () {
    $request = json_decode((string) getenv('BACKPRESSURE_ANSWERS'), true);
    $words = $_SERVER['argv'] ?? [''];
    if (!is_array($request) || !preg_match('~(^|/)phpunit([-\d.]*\.phar)?$~', $words[0])) {
        return;
    }

    // The user's own environment comes back, so that a run which a test starts is not asked.
    $environment = ['BACKPRESSURE_ANSWERS' => null];
    foreach ($request['changed'] as $name => list($ours, $theirs)) {
        $value = getenv($name);
        if ($value !== false) {
            $environment[$name] = $value === $ours ? $theirs : str_replace($ours, (string) $theirs, $value);
        }
    }
    foreach ($environment as $name => $value) {
        putenv($value === null ? $name : "$name=$value");
        unset($_SERVER[$name], $_ENV[$name]);
        if ($value !== null) {
            $_SERVER[$name] = $_ENV[$name] = $value;
        }
    }

    // The user's own TeamCity log must stay, and TestDox lists the tests itself, under other names.
    $settings = implode(' ', $words);
    foreach (array_merge(preg_replace('~^--configuration=~', '', $words), ['.']) as $word) {
        foreach ([$word, "$word/phpunit.xml", "$word/phpunit.xml.dist", "$word/phpunit.dist.xml"] as $file) {
            $settings .= strpos($file, '.xml') && is_file($file) && is_readable($file) ? file_get_contents($file) : '';
        }
    }
    if (preg_match('~log-teamcity|<teamcity|type="teamcity"|--testdox(\s|<|$)|testdox="true"~', $settings)) {
        return;
    }

    $log = $request['file'] . '.' . getmypid();
    array_splice($_SERVER['argv'], 1, 0, ['--log-teamcity', $log]);
    $_SERVER['argc'] += 2;
    $process = getmypid();
    register_shutdown_function(static function () use ($request, $log, $process) {
        if (getmypid() !== $process || !is_file($log)) {
            return;
        }
        $escapes = ['||' => '|', "|'" => "'", '|n' => "\n", '|r' => "\r", '|[' => '[', '|]' => ']'];
        $started = "~^##teamcity\[testStarted .*? locationHint='php_qn://(.*?)::\\\\((?:[^|']|\|.)*+)'~";
        // PHPUnit 9 logs a risky test as failed, and then counts it as passed.
        $risky = "~^##teamcity\[testFailed name='(?:[^|']|\|.)*+' message='(This test (did not perform|printed output"
            . "|executed code|does not have a @|is annotated)|Test code or tested code|Test method is annotated)~";
        $tests = [];
        $test = null;
        foreach (preg_grep($risky, file($log) ?: [], PREG_GREP_INVERT) as $line) {
            if (preg_match($started, $line, $found)) {
                // What PHPUnit could not make a test of is reported as one of its own.
                $isOwn = strpos($found[2], 'PHPUnit\\Framework\\') === 0;
                $test = $isOwn ? null : ['test' => strtr($found[2], $escapes), 'file' => strtr($found[1], $escapes)];
            } elseif ($test && preg_match('~^##teamcity\[test(Failed|Ignored|Finished) ~', $line, $found)) {
                $test += ['outcome' => ['Failed' => 'failed', 'Ignored' => 'skipped'][$found[1]] ?? 'passed'];
                $tests[] = $test;
                $test = null;
            }
        }
        $answer = json_encode(['runner' => 'PHPUnit', 'tests' => $tests], JSON_INVALID_UTF8_SUBSTITUTE);
        file_put_contents($request['file'], "$answer\n", FILE_APPEND);
    });
})();

// Our setting has replaced the user's own, if there was one. That file must run in the global scope.
require_once call_user_func(static function (): string {
    $files = array_merge([(string) php_ini_loaded_file()], explode(",\n", trim((string) php_ini_scanned_files())));
    $theirs = '';
    foreach (array_filter($files, 'is_readable') as $file) {
        $isSetThere = strpos((string) file_get_contents($file), 'auto_prepend_file') !== false;
        $set = ($isSetThere ? parse_ini_file($file) : [])['auto_prepend_file'] ?? __FILE__;
        $theirs = basename($file) === 'backpressure.ini' || $set === __FILE__ ? $theirs : $set;
    }
    return $theirs ?: __FILE__;
});
