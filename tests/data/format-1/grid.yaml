format: 1
language: en
user_limit: 60
