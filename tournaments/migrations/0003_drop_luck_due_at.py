from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_move_owed_luck")]

    operations = [
        migrations.RemoveIndex(model_name="tablematch", name="table_match_luck_due"),
        migrations.RemoveField(model_name="tablematch", name="luck_due_at"),
    ]
