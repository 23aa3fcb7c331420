FROM python:3.11-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY clinagent clinagent
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home clinagent \
    && install -d -o clinagent /var/lib/clinagent
USER clinagent
# Not CLINAGENT_DATA_DIR, which the empty line for it in a copy of .env.example would undo.
ENV XDG_DATA_HOME=/var/lib CLINAGENT_HOST=0.0.0.0
CMD ["python", "-m", "bot"]
