web: CLINAGENT_HOST=0.0.0.0 python -m bot
