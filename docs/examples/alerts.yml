# Prometheus rules for the gauges of `ledger project metrics` and of /metrics in `ledger web`.
# Name this file under rule_files in prometheus.yml.
groups:
  - name: nightledger
    rules:
      # The limit is a day, plus two hours for a late verifier. It also fires if there has never been a verdict.
      - alert: LedgerNoVerdict
        expr: time() - ledger_last_verdict_timestamp_seconds > 26 * 3600
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.host }} has judged no night for 26 hours. Run `ledger doctor` there."

      - alert: LedgerAlarm
        expr: ledger_last_verdict_info{level="alarm"} == 1
        labels:
          severity: critical
        annotations:
          summary: "The last verdict on {{ $labels.host }} is {{ $labels.code }}. Run `ledger replay` there."

      # Nights can be judged ok while no work gets done. The killswitch means that none is wanted.
      - alert: LedgerNoResult
        expr: time() - ledger_last_result_timestamp_seconds > 3 * 86400 and ledger_killswitch_on == 0
        labels:
          severity: warning
        annotations:
          summary: "No agent on {{ $labels.host }} has had a real result for three days. Run `ledger stats` there."

      # A machine that is off has no series, so the rules above are silent about it.
      # With several machines, repeat this rule with {host="NAME"} for each.
      - alert: LedgerNoMetrics
        expr: absent_over_time(ledger_last_verdict_timestamp_seconds[26h])
        labels:
          severity: critical
        annotations:
          summary: "Nightledger's metrics have not been scraped for 26 hours."
