display_information:
  name: ClinAgent
  description: Cited answers about clinical trials, from ClinicalTrials.gov and PubMed.
  background_color: "#12355b"
features:
  agent_view:
    agent_description: >-
      Ask about clinical trials and get a cited answer from ClinicalTrials.gov and PubMed, with
      its figures checked against the records. Leave out patient identifiers. Not medical advice.
    suggested_prompts:
      - title: Find recruiting trials
        message: Which phase 3 trials in heart failure are recruiting?
      - title: Read a trial's results
        message: What were the primary results of NCT03057951?
      - title: Count trials
        message: Break down empagliflozin trials by phase
      - title: Find papers
        message: Which papers report on NCT03057951?
  app_home:
    home_tab_enabled: true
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
      description: Ask about clinical trials, or pre-screen a patient
      usage_hint: Did empagliflozin help in HFpEF? | screen
      should_escape: true
    - command: /trial
      description: Look up a trial. Only you see it, until you share it
      usage_hint: NCT03057951 or EMPEROR-Preserved
      should_escape: true
    - command: /pubmed
      description: Search PubMed. Only you see it, until you share it
      usage_hint: empagliflozin HFpEF
      should_escape: true
    - command: /drug
      description: See a drug's US label and first approval. Only you see it, until you share it
      usage_hint: empagliflozin
      should_escape: true
  unfurl_domains:
    - clinicaltrials.gov
    - pubmed.ncbi.nlm.nih.gov
    - pmc.ncbi.nlm.nih.gov
    - doi.org
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - assistant:write
      - channels:history
      - channels:read
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - groups:read
      - im:history
      - links:read
      - links:write
      - im:write
      - mpim:history
      - mpim:read
settings:
  event_subscriptions:
    bot_events:
      - agent_session_stopped
      - app_home_opened
      - app_mention
      - link_shared
      - message.channels
      - message.groups
      - message.im
      - message.mpim
  interactivity:
    is_enabled: true
  org_deploy_enabled: false
  socket_mode_enabled: true
  token_rotation_enabled: false
