"""Languages other than English and Chinese match by meaningful words."""

import pytest

from tests.homes import INBOX, facts

NOTES = {
    "ja": [
        "ユーザーは毎朝コーヒーを飲んでいます。",
        "自転車の鍵は玄関にかけてあります。",
        "請求書は月末までに送ってください。",
    ],
    "ko": [
        "사용자는 매일 아침 커피를 마십니다.",
        "자전거 열쇠는 현관에 있습니다.",
        "청구서는 월말까지 보내 주세요.",
    ],
    "ru": ["Запись к стоматологу на четверг, это рядом с домом.", "Паспорт пользователя истекает в марте."],
    "de": ["Das Büro ist in der dritten Etage.", "Der Schlüssel für das Fahrrad hängt im Flur."],
    "es": ["La cita con el dentista es el jueves.", "La llave de la bicicleta está en el pasillo."],
    "fr": ["Le rendez-vous est dans une semaine.", "Le cheval de la voisine est dans le pré."],
}


def loaded(home, language, message):
    home.write(INBOX, "# Inbox\n\n## Demoted\n" + "".join(f"- {note}\n" for note in NOTES[language]))
    context = home.context(message)
    return [note for note in NOTES[language] if note in context]


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("ja", "今日は雨が降っています"),
        ("ja", "このコードを英語に翻訳してください"),
        ("ko", "오늘은 비가 오고 있습니다"),
        ("ko", "이 문장을 영어로 번역해 주세요"),
        ("ru", "Переведи это на английский"),
        ("de", "Wie ist das Wetter in der Schweiz?"),
        ("es", "¿Cuál es la capital de Perú?"),
        ("fr", "Quelle est la plus grande ville dans le monde ?"),
    ],
)
def test_grammar_alone_revives_nothing(home, language, message):
    assert loaded(home, language, message) == []


@pytest.mark.parametrize(
    ("language", "message"),
    [
        ("ja", "自転車の鍵はどこ？"),
        ("ko", "자전거의 열쇠를 어디에 두었나요?"),
        ("ru", "Что с паспортом?"),
        ("de", "Wo sind die Fahrräder?"),
        ("es", "¿Dónde están las bicicletas?"),
        ("fr", "Que font les voisins avec leurs chevaux ?"),
    ],
)
def test_a_word_revives_its_note_in_another_form(home, language, message):
    assert loaded(home, language, message) == [NOTES[language][1]]


@pytest.mark.parametrize("message", ["son car insurance", "Dan has a car", "给 Dan 发消息"])
def test_english_words_and_names_are_not_taken_for_another_languages_grammar(home, message):
    home.grid.remember("Dan sold my son a car.")
    assert "Dan sold" in home.context(message)


@pytest.mark.parametrize(
    ("keyword", "note", "message", "query"),
    [
        ("сервер", "Миграция в субботу.", "что на сервере?", "миграции"),
        ("Büro", "Das Büro schließt um sechs.", "Wann schliesst das Buero?", "Buero"),
        ("サーバー", "サーバールームは三階です。", "サーバーはどこ", "サーバ"),
    ],
)
def test_keywords_and_search_take_other_forms(home, keyword, note, message, query):
    home.grid.add_domain("subject", [keyword], rules=[note])
    assert home.slugs(message) == ["subject"]
    assert [hit.text for hit in home.grid.search(query)] == [note]


@pytest.mark.parametrize(
    "rule",
    [
        "Никогда не удаляй файлы без подтверждения.",
        "Niemals Dateien ohne Rückfrage löschen.",
        "Dateien nie ohne Rückfrage löschen.",
        "絶対に確認なしでファイルを削除しないこと。",
        "절대 확인 없이 파일을 삭제하지 마세요.",
        "Responde siempre en español.",
        "Ne jamais supprimer un fichier.",
    ],
)
def test_never_and_always_mark_a_rule(home, rule):
    home.fill([rule, *facts(24)])
    home.grid.demote()
    assert rule in home.hot()


def test_a_function_word_is_never_suggested(home):
    notes = ["Отчёт НЕ отправлять до пятницы.", "Кошке рыбу НЕ давать.", "Роутер ночью НЕ перезагружать."]
    home.write(INBOX, "# Inbox\n\n## Demoted\n" + "".join(f"- {note}\n" for note in notes))
    assert "НЕ" not in home.cli("domain", "suggest").stdout
