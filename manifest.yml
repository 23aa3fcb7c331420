display_information:
  name: ClinAgent
  description: Cited answers about clinical trials, from ClinicalTrials.gov and PubMed.
  background_color: "#12355b"
features:
  app_home:
    home_tab_enabled: false
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: ClinAgent
    always_online: true
  shortcuts:
    - name: Check the figures
      type: message
      callback_id: check_message
      description: Compare this message with the trials and papers that it names. Only you see the result.
  slash_commands:
    - command: /clinagent
      description: Ask about clinical trials
      usage_hint: Did empagliflozin help in HFpEF?
      should_escape: true
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - chat:write
      - commands
      - files:read
      - files:write
      - im:history
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - message.im
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
