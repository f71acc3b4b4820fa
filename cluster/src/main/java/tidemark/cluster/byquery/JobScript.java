package tidemark.cluster.byquery;

import tidemark.core.json.Source;
import tidemark.core.write.Script;
import tidemark.script.ScriptContext;
import tidemark.script.UpdateScript;

/** A job's script, compiled before the job starts. Every document sees the same {@code ctx._now}. */
public record JobScript(UpdateScript compiled, Source params, long now) {

    public static JobScript of(Script script, long now) {
        return new JobScript(UpdateScript.compile(script.source()), script.params(), now);
    }

    ScriptContext runOn(JobHit document) {
        ScriptContext context = document.context(now);
        compiled.run(context.map(), params.toMap());
        return context;
    }
}
